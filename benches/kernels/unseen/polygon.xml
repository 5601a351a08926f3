<!-- Counts the points of an n by n grid inside a star-shaped polygon, by ray casting. -->
<XMLVM>
  <REGISTERS names="n PX PY c s i radius t1 turned t2 count row col x y crossings j t3 t4"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="10"/>
  <MOVE target="PX" source="#m100"/>
  <FILL to="m100-m159" value="#0.0"/>
  <MOVE target="PY" source="#m160"/>
  <FILL to="m160-m219" value="#0.0"/>
  <MOVE target="c" source="#1.0"/>
  <MOVE target="s" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="#60"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <MUL target="t1" first="i" second="#7"/>
    <MOD first="t1" second="#11"/>
    <DIV first="t1" second="#20.0"/>
    <ADD target="radius" first="#0.5" second="t1"/>
    <MUL target="t1" first="radius" second="c"/>
    <STORE topointed="PX" offset="i" from="t1"/>
    <MUL target="t1" first="radius" second="s"/>
    <STORE topointed="PY" offset="i" from="t1"/>
    <MUL target="t1" first="c" second="#0.9945218953682733"/>
    <MUL target="t2" first="s" second="#0.10452846326765347"/>
    <SUB target="turned" first="t1" second="t2"/>
    <MUL target="t1" first="s" second="#0.9945218953682733"/>
    <MUL target="t2" first="c" second="#0.10452846326765347"/>
    <ADD target="s" first="t1" second="t2"/>
    <MOVE target="c" source="turned"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#60"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="count" source="#0"/>
  <MOVE target="row" source="#0"/>
  <CMP first="row" second="n"/>
  <JNLT to="done2"/>
  <LABEL name="loop2"/>
    <MOVE target="col" source="#0"/>
    <CMP first="col" second="n"/>
    <JNLT to="done3"/>
    <LABEL name="loop3"/>
      <MUL target="t1" first="#2.0" second="col"/>
      <ADD first="t1" second="#1.0"/>
      <DIV first="t1" second="n"/>
      <SUB first="t1" second="#1.0"/>
      <MUL target="t2" first="#2.0" second="row"/>
      <ADD first="t2" second="#1.0"/>
      <DIV first="t2" second="n"/>
      <SUB first="t2" second="#1.0"/>
      <LOCALCALL name="inside" to="t1"><PARAM to="x" from="t1"/><PARAM to="y" from="t2"/></LOCALCALL>
      <ADD first="count" second="t1"/>
      <ADD first="col" second="#1"/>
      <CMP first="col" second="n"/>
      <JLT to="loop3"/>
    <LABEL name="done3"/>
    <ADD first="row" second="#1"/>
    <CMP first="row" second="n"/>
    <JLT to="loop2"/>
  <LABEL name="done2"/>
  <RETURN from="count"/>

  <LABEL name="inside"/>
  <MOVE target="crossings" source="#0"/>
  <MOVE target="j" source="#59"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="#60"/>
  <JNLT to="done4"/>
  <LABEL name="loop4"/>
    <LOAD register="t1" pointer="PY" offset="i"/>
    <CMP first="t1" second="y"/>
    <JNGR to="skip7"/>
    <LOAD register="t1" pointer="PY" offset="j"/>
    <CMP first="t1" second="y"/>
    <JLE to="skip6"/>
    <LABEL name="skip7"/>
    <LOAD register="t1" pointer="PY" offset="j"/>
    <CMP first="t1" second="y"/>
    <JNGR to="end5"/>
    <LOAD register="t1" pointer="PY" offset="i"/>
    <CMP first="t1" second="y"/>
    <JNLE to="end5"/>
    <LABEL name="skip6"/>
      <LOAD register="t1" pointer="PX" offset="i"/>
      <LOAD register="t2" pointer="PY" offset="i"/>
      <SUB target="t2" first="y" second="t2"/>
      <LOAD register="t3" pointer="PX" offset="j"/>
      <LOAD register="t4" pointer="PX" offset="i"/>
      <SUB first="t3" second="t4"/>
      <MUL first="t2" second="t3"/>
      <LOAD register="t3" pointer="PY" offset="j"/>
      <LOAD register="t4" pointer="PY" offset="i"/>
      <SUB first="t3" second="t4"/>
      <DIV first="t2" second="t3"/>
      <ADD first="t1" second="t2"/>
      <CMP first="x" second="t1"/>
      <JNLT to="end8"/>
        <ADD first="crossings" second="#1"/>
      <LABEL name="end8"/>
    <LABEL name="end5"/>
    <MOVE target="j" source="i"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#60"/>
    <JLT to="loop4"/>
  <LABEL name="done4"/>
  <MOD target="t1" first="crossings" second="#2"/>
  <RETURN from="t1"/>
</XMLVM>
