<!-- The lengths of Huffman codes for n random frequency tables, with a binary heap. -->
<XMLVM>
  <REGISTERS names="n HEAP seed bits trial i t1 weight a b least last t2 child"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="HEAP" source="#m100"/>
  <FILL to="m100-m356" value="#0"/>
  <!-- m10 holds size. -->
  <STORE to="m10" from="#0"/>
  <MOVE target="seed" source="#1952"/>
  <MOVE target="bits" source="#0"/>
  <MOVE target="trial" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="trial" second="n"/>
    <JNLT to="done1"/>
    <STORE to="m10" from="#0"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="i" second="#256"/>
      <JNLT to="done2"/>
      <MUL target="t1" first="seed" second="#16807"/>
      <MOD target="seed" first="t1" second="#2147483647"/>
      <MOD target="t1" first="seed" second="#5000"/>
      <ADD target="t1" first="#1" second="t1"/>
      <LOCALCALL name="push"><PARAM to="weight" from="t1"/></LOCALCALL>
      <ADD first="i" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <LABEL name="loop3"/>
      <LOAD register="t1" index="m10"/>
      <CMP first="t1" second="#1"/>
      <JNGR to="done3"/>
      <LOCALCALL name="pop" to="a"/>
      <LOCALCALL name="pop" to="b"/>
      <ADD target="t1" first="a" second="b"/>
      <ADD first="bits" second="t1"/>
      <ADD target="t1" first="a" second="b"/>
      <LOCALCALL name="push"><PARAM to="weight" from="t1"/></LOCALCALL>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <ADD first="trial" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="bits"/>

  <LABEL name="push"/>
  <LOAD register="t1" index="m10"/>
  <ADD first="t1" second="#1"/>
  <STORE to="m10" from="t1"/>
  <LOAD register="i" index="m10"/>
  <LABEL name="loop4"/>
    <CMP first="i" second="#1"/>
    <JNGR to="done4"/>
    <DIV result="t1" first="i" second="#2"/>
    <LOAD register="t1" pointer="HEAP" offset="t1"/>
    <CMP first="t1" second="weight"/>
    <JNGR to="done4"/>
    <DIV result="t1" first="i" second="#2"/>
    <LOAD register="t1" pointer="HEAP" offset="t1"/>
    <STORE topointed="HEAP" offset="i" from="t1"/>
    <DIV first="i" second="#2"/>
    <JMP to="loop4"/>
  <LABEL name="done4"/>
  <STORE topointed="HEAP" offset="i" from="weight"/>
  <RETURN/>

  <LABEL name="pop"/>
  <LOAD register="least" pointer="HEAP" offset="#1"/>
  <LOAD register="t1" index="m10"/>
  <LOAD register="last" pointer="HEAP" offset="t1"/>
  <LOAD register="t1" index="m10"/>
  <SUB first="t1" second="#1"/>
  <STORE to="m10" from="t1"/>
  <MOVE target="i" source="#1"/>
  <LABEL name="loop5"/>
    <MUL target="t1" first="#2" second="i"/>
    <LOAD register="t2" index="m10"/>
    <CMP first="t1" second="t2"/>
    <JNLE to="done5"/>
    <MUL target="child" first="#2" second="i"/>
    <LOAD register="t1" index="m10"/>
    <CMP first="child" second="t1"/>
    <JNLT to="end6"/>
    <ADD target="t1" first="child" second="#1"/>
    <LOAD register="t1" pointer="HEAP" offset="t1"/>
    <LOAD register="t2" pointer="HEAP" offset="child"/>
    <CMP first="t1" second="t2"/>
    <JNLT to="end6"/>
      <ADD first="child" second="#1"/>
    <LABEL name="end6"/>
    <LOAD register="t1" pointer="HEAP" offset="child"/>
    <CMP first="t1" second="last"/>
    <JGE to="done5"/>
    <LOAD register="t1" pointer="HEAP" offset="child"/>
    <STORE topointed="HEAP" offset="i" from="t1"/>
    <MOVE target="i" source="child"/>
    <JMP to="loop5"/>
  <LABEL name="done5"/>
  <STORE topointed="HEAP" offset="i" from="last"/>
  <RETURN from="least"/>
</XMLVM>
