<!-- n leapfrog steps of the wave equation on a square membrane. -->
<XMLVM>
  <REGISTERS names="n OLD NOW NEW i j t1 t2 t3 step c laplacian total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="OLD" source="#m100"/>
  <FILL to="m100-m10099" value="#0.0"/>
  <MOVE target="NOW" source="#m10100"/>
  <FILL to="m10100-m20099" value="#0.0"/>
  <MOVE target="NEW" source="#m20100"/>
  <FILL to="m20100-m30099" value="#0.0"/>
  <MOVE target="i" source="#1"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="#99"/>
    <JNLT to="done1"/>
    <MOVE target="j" source="#1"/>
    <LABEL name="loop2"/>
      <CMP first="j" second="#99"/>
      <JNLT to="done2"/>
      <SUB target="t1" first="i" second="#30"/>
      <SUB target="t2" first="i" second="#30"/>
      <MUL first="t1" second="t2"/>
      <SUB target="t2" first="j" second="#45"/>
      <SUB target="t3" first="j" second="#45"/>
      <MUL first="t2" second="t3"/>
      <ADD first="t1" second="t2"/>
      <CONV target="t1" register="t1" to="double"/>
      <MUL target="t1" first="#0.05" second="t1"/>
      <ADD target="t1" first="#1.0" second="t1"/>
      <DIV result="t1" first="#1.0" second="t1"/>
      <MUL target="t2" first="i" second="#100"/>
      <ADD first="t2" second="j"/>
      <STORE topointed="NOW" offset="t2" from="t1"/>
      <MUL target="t1" first="i" second="#100"/>
      <ADD first="t1" second="j"/>
      <LOAD register="t1" pointer="NOW" offset="t1"/>
      <MUL target="t2" first="i" second="#100"/>
      <ADD first="t2" second="j"/>
      <STORE topointed="OLD" offset="t2" from="t1"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="step" source="#0"/>
  <LABEL name="loop3"/>
    <CMP first="step" second="n"/>
    <JNLT to="done3"/>
    <MOVE target="i" source="#1"/>
    <LABEL name="loop4"/>
      <CMP first="i" second="#99"/>
      <JNLT to="done4"/>
      <MOVE target="j" source="#1"/>
      <LABEL name="loop5"/>
        <CMP first="j" second="#99"/>
        <JNLT to="done5"/>
        <MUL target="t1" first="i" second="#100"/>
        <ADD target="c" first="t1" second="j"/>
        <SUB target="t1" first="c" second="#100"/>
        <LOAD register="t1" pointer="NOW" offset="t1"/>
        <ADD target="t2" first="c" second="#100"/>
        <LOAD register="t2" pointer="NOW" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <SUB target="t2" first="c" second="#1"/>
        <LOAD register="t2" pointer="NOW" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <ADD target="t2" first="c" second="#1"/>
        <LOAD register="t2" pointer="NOW" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <LOAD register="t2" pointer="NOW" offset="c"/>
        <MUL target="t2" first="#4.0" second="t2"/>
        <SUB target="laplacian" first="t1" second="t2"/>
        <LOAD register="t1" pointer="NOW" offset="c"/>
        <MUL target="t1" first="#2.0" second="t1"/>
        <LOAD register="t2" pointer="OLD" offset="c"/>
        <SUB first="t1" second="t2"/>
        <MUL target="t2" first="#0.25" second="laplacian"/>
        <ADD first="t1" second="t2"/>
        <STORE topointed="NEW" offset="c" from="t1"/>
        <ADD first="j" second="#1"/>
        <JMP to="loop5"/>
      <LABEL name="done5"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <MOVE target="c" source="#0"/>
    <LABEL name="loop6"/>
      <CMP first="c" second="#10000"/>
      <JNLT to="done6"/>
      <LOAD register="t1" pointer="NOW" offset="c"/>
      <STORE topointed="OLD" offset="c" from="t1"/>
      <LOAD register="t1" pointer="NEW" offset="c"/>
      <STORE topointed="NOW" offset="c" from="t1"/>
      <ADD first="c" second="#1"/>
      <JMP to="loop6"/>
    <LABEL name="done6"/>
    <ADD first="step" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="c" source="#0"/>
  <LABEL name="loop7"/>
    <CMP first="c" second="#10000"/>
    <JNLT to="done7"/>
    <LOAD register="t1" pointer="NOW" offset="c"/>
    <LOAD register="t2" pointer="NOW" offset="c"/>
    <MUL first="t1" second="t2"/>
    <ADD first="total" second="t1"/>
    <ADD first="c" second="#1"/>
    <JMP to="loop7"/>
  <LABEL name="done7"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
