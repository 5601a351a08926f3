<!-- The dynamic time warping distance between two random walks of length n. -->
<XMLVM>
  <REGISTERS names="n X Y ABOVE ABOVE_len ROW seed x y i t1 j best t2"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="60"/>
  <ALLOC pointer="X" length="n" type="double"/>
  <ALLOC pointer="Y" length="n" type="double"/>
  <ADD target="ABOVE_len" first="n" second="#1"/>
  <ALLOC pointer="ABOVE" length="ABOVE_len" type="double"/>
  <ALLOC pointer="ROW" length="ABOVE_len" type="double"/>
  <MOVE target="seed" source="#555"/>
  <MOVE target="x" source="#0.0"/>
  <MOVE target="y" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="n"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <MUL target="t1" first="seed" second="#16807"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <DIV result="t1" first="seed" second="#2147483647.0"/>
    <SUB first="t1" second="#0.5"/>
    <ADD first="x" second="t1"/>
    <MUL target="t1" first="seed" second="#16807"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <DIV result="t1" first="seed" second="#2147483647.0"/>
    <SUB first="t1" second="#0.5"/>
    <ADD first="y" second="t1"/>
    <STORE topointed="X" offset="i" from="x"/>
    <STORE topointed="Y" offset="i" from="y"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="j" source="#1"/>
  <CMP first="j" second="n"/>
  <JNLE to="done2"/>
  <LABEL name="loop2"/>
    <STORE topointed="ABOVE" offset="j" from="#1e+30"/>
    <ADD first="j" second="#1"/>
    <CMP first="j" second="n"/>
    <JLE to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="i" source="#1"/>
  <CMP first="i" second="n"/>
  <JNLE to="done3"/>
  <LABEL name="loop3"/>
    <STORE topointed="ROW" offset="#0" from="#1e+30"/>
    <MOVE target="j" source="#1"/>
    <CMP first="j" second="n"/>
    <JNLE to="done4"/>
    <LABEL name="loop4"/>
      <SUB target="t1" first="j" second="#1"/>
      <LOAD register="best" pointer="ABOVE" offset="t1"/>
      <LOAD register="t1" pointer="ABOVE" offset="j"/>
      <CMP first="t1" second="best"/>
      <JNLT to="end5"/>
        <LOAD register="best" pointer="ABOVE" offset="j"/>
      <LABEL name="end5"/>
      <SUB target="t1" first="j" second="#1"/>
      <LOAD register="t1" pointer="ROW" offset="t1"/>
      <CMP first="t1" second="best"/>
      <JNLT to="end6"/>
        <SUB target="t1" first="j" second="#1"/>
        <LOAD register="best" pointer="ROW" offset="t1"/>
      <LABEL name="end6"/>
      <SUB target="t1" first="i" second="#1"/>
      <LOAD register="t1" pointer="X" offset="t1"/>
      <SUB target="t2" first="j" second="#1"/>
      <LOAD register="t2" pointer="Y" offset="t2"/>
      <SUB first="t1" second="t2"/>
      <ABS target="t1" source="t1"/>
      <ADD target="t1" first="best" second="t1"/>
      <STORE topointed="ROW" offset="j" from="t1"/>
      <ADD first="j" second="#1"/>
      <CMP first="j" second="n"/>
      <JLE to="loop4"/>
    <LABEL name="done4"/>
    <MOVE target="j" source="#0"/>
    <CMP first="j" second="n"/>
    <JNLE to="done7"/>
    <LABEL name="loop7"/>
      <LOAD register="t1" pointer="ROW" offset="j"/>
      <STORE topointed="ABOVE" offset="j" from="t1"/>
      <ADD first="j" second="#1"/>
      <CMP first="j" second="n"/>
      <JLE to="loop7"/>
    <LABEL name="done7"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLE to="loop3"/>
  <LABEL name="done3"/>
  <LOAD register="t1" pointer="ABOVE" offset="n"/>
  <MUL first="t1" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
