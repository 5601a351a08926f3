<!-- n steps of the Gray-Scott reaction and diffusion model on a square grid. -->
<XMLVM>
  <REGISTERS names="n U V DU DV feed kill i j t1 step c lapu t2 lapv reaction t3 total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="U" source="#m100"/>
  <FILL to="m100-m6499" value="#0.0"/>
  <MOVE target="V" source="#m6500"/>
  <FILL to="m6500-m12899" value="#0.0"/>
  <MOVE target="DU" source="#m12900"/>
  <FILL to="m12900-m19299" value="#0.0"/>
  <MOVE target="DV" source="#m19300"/>
  <FILL to="m19300-m25699" value="#0.0"/>
  <MOVE target="feed" source="#0.035"/>
  <MOVE target="kill" source="#0.06"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="#80"/>
    <JNLT to="done1"/>
    <MOVE target="j" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="j" second="#80"/>
      <JNLT to="done2"/>
      <MUL target="t1" first="i" second="#80"/>
      <ADD first="t1" second="j"/>
      <STORE topointed="U" offset="t1" from="#1.0"/>
      <MOD target="t1" first="i" second="#20"/>
      <CMP first="t1" second="#11"/>
      <JNGR to="end3"/>
      <MOD target="t1" first="j" second="#26"/>
      <CMP first="t1" second="#15"/>
      <JNGR to="end3"/>
      <CMP first="i" second="#79"/>
      <JNLT to="end3"/>
        <MUL target="t1" first="i" second="#80"/>
        <ADD first="t1" second="j"/>
        <STORE topointed="U" offset="t1" from="#0.5"/>
        <MUL target="t1" first="i" second="#80"/>
        <ADD first="t1" second="j"/>
        <STORE topointed="V" offset="t1" from="#0.25"/>
      <LABEL name="end3"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="step" source="#0"/>
  <LABEL name="loop4"/>
    <CMP first="step" second="n"/>
    <JNLT to="done4"/>
    <MOVE target="i" source="#1"/>
    <LABEL name="loop5"/>
      <CMP first="i" second="#79"/>
      <JNLT to="done5"/>
      <MOVE target="j" source="#1"/>
      <LABEL name="loop6"/>
        <CMP first="j" second="#79"/>
        <JNLT to="done6"/>
        <MUL target="t1" first="i" second="#80"/>
        <ADD target="c" first="t1" second="j"/>
        <SUB target="t1" first="c" second="#1"/>
        <LOAD register="t1" pointer="U" offset="t1"/>
        <ADD target="t2" first="c" second="#1"/>
        <LOAD register="t2" pointer="U" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <SUB target="t2" first="c" second="#80"/>
        <LOAD register="t2" pointer="U" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <ADD target="t2" first="c" second="#80"/>
        <LOAD register="t2" pointer="U" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <LOAD register="t2" pointer="U" offset="c"/>
        <MUL target="t2" first="#4.0" second="t2"/>
        <SUB target="lapu" first="t1" second="t2"/>
        <SUB target="t1" first="c" second="#1"/>
        <LOAD register="t1" pointer="V" offset="t1"/>
        <ADD target="t2" first="c" second="#1"/>
        <LOAD register="t2" pointer="V" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <SUB target="t2" first="c" second="#80"/>
        <LOAD register="t2" pointer="V" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <ADD target="t2" first="c" second="#80"/>
        <LOAD register="t2" pointer="V" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <LOAD register="t2" pointer="V" offset="c"/>
        <MUL target="t2" first="#4.0" second="t2"/>
        <SUB target="lapv" first="t1" second="t2"/>
        <LOAD register="t1" pointer="U" offset="c"/>
        <LOAD register="t2" pointer="V" offset="c"/>
        <MUL first="t1" second="t2"/>
        <LOAD register="t2" pointer="V" offset="c"/>
        <MUL target="reaction" first="t1" second="t2"/>
        <MUL target="t1" first="#0.16" second="lapu"/>
        <SUB first="t1" second="reaction"/>
        <LOAD register="t2" pointer="U" offset="c"/>
        <SUB target="t2" first="#1.0" second="t2"/>
        <MUL target="t2" first="feed" second="t2"/>
        <ADD first="t1" second="t2"/>
        <STORE topointed="DU" offset="c" from="t1"/>
        <MUL target="t1" first="#0.08" second="lapv"/>
        <ADD first="t1" second="reaction"/>
        <ADD target="t2" first="feed" second="kill"/>
        <LOAD register="t3" pointer="V" offset="c"/>
        <MUL first="t2" second="t3"/>
        <SUB first="t1" second="t2"/>
        <STORE topointed="DV" offset="c" from="t1"/>
        <ADD first="j" second="#1"/>
        <JMP to="loop6"/>
      <LABEL name="done6"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop5"/>
    <LABEL name="done5"/>
    <MOVE target="c" source="#0"/>
    <LABEL name="loop7"/>
      <CMP first="c" second="#6400"/>
      <JNLT to="done7"/>
      <LOAD register="t1" pointer="U" offset="c"/>
      <LOAD register="t2" pointer="DU" offset="c"/>
      <ADD first="t1" second="t2"/>
      <STORE topointed="U" offset="c" from="t1"/>
      <LOAD register="t1" pointer="V" offset="c"/>
      <LOAD register="t2" pointer="DV" offset="c"/>
      <ADD first="t1" second="t2"/>
      <STORE topointed="V" offset="c" from="t1"/>
      <ADD first="c" second="#1"/>
      <JMP to="loop7"/>
    <LABEL name="done7"/>
    <ADD first="step" second="#1"/>
    <JMP to="loop4"/>
  <LABEL name="done4"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="c" source="#0"/>
  <LABEL name="loop8"/>
    <CMP first="c" second="#6400"/>
    <JNLT to="done8"/>
    <LOAD register="t1" pointer="V" offset="c"/>
    <ADD first="total" second="t1"/>
    <ADD first="c" second="#1"/>
    <JMP to="loop8"/>
  <LABEL name="done8"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
