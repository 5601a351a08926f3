<!-- n double sweeps of Jacobi relaxation on a 200 x 200 grid. -->
<XMLVM>
  <REGISTERS names="n A B j step i k t1 t2 total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="2"/>
  <MOVE target="A" source="#m100"/>
  <FILL to="m100-m40099" value="#0.0"/>
  <MOVE target="B" source="#m40100"/>
  <FILL to="m40100-m80099" value="#0.0"/>
  <MOVE target="j" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="j" second="#200"/>
    <JNLT to="done1"/>
    <STORE topointed="A" offset="j" from="#100.0"/>
    <STORE topointed="B" offset="j" from="#100.0"/>
    <ADD first="j" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="step" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="step" second="n"/>
    <JNLT to="done2"/>
    <MOVE target="i" source="#1"/>
    <LABEL name="loop3"/>
      <CMP first="i" second="#199"/>
      <JNLT to="done3"/>
      <MOVE target="j" source="#1"/>
      <LABEL name="loop4"/>
        <CMP first="j" second="#199"/>
        <JNLT to="done4"/>
        <MUL target="t1" first="i" second="#200"/>
        <ADD target="k" first="t1" second="j"/>
        <SUB target="t1" first="k" second="#1"/>
        <LOAD register="t1" pointer="A" offset="t1"/>
        <ADD target="t2" first="k" second="#1"/>
        <LOAD register="t2" pointer="A" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <SUB target="t2" first="k" second="#200"/>
        <LOAD register="t2" pointer="A" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <ADD target="t2" first="k" second="#200"/>
        <LOAD register="t2" pointer="A" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <MUL first="t1" second="#0.25"/>
        <STORE topointed="B" offset="k" from="t1"/>
        <ADD first="j" second="#1"/>
        <JMP to="loop4"/>
      <LABEL name="done4"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <MOVE target="i" source="#1"/>
    <LABEL name="loop5"/>
      <CMP first="i" second="#199"/>
      <JNLT to="done5"/>
      <MOVE target="j" source="#1"/>
      <LABEL name="loop6"/>
        <CMP first="j" second="#199"/>
        <JNLT to="done6"/>
        <MUL target="t1" first="i" second="#200"/>
        <ADD target="k" first="t1" second="j"/>
        <SUB target="t1" first="k" second="#1"/>
        <LOAD register="t1" pointer="B" offset="t1"/>
        <ADD target="t2" first="k" second="#1"/>
        <LOAD register="t2" pointer="B" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <SUB target="t2" first="k" second="#200"/>
        <LOAD register="t2" pointer="B" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <ADD target="t2" first="k" second="#200"/>
        <LOAD register="t2" pointer="B" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <MUL first="t1" second="#0.25"/>
        <STORE topointed="A" offset="k" from="t1"/>
        <ADD first="j" second="#1"/>
        <JMP to="loop6"/>
      <LABEL name="done6"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop5"/>
    <LABEL name="done5"/>
    <ADD first="step" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop7"/>
    <CMP first="i" second="#40000"/>
    <JNLT to="done7"/>
    <LOAD register="t1" pointer="A" offset="i"/>
    <ADD first="total" second="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop7"/>
  <LABEL name="done7"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
