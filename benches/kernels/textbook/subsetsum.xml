<!-- Counts the subsets of given sum in n random lists, by backtracking with pruning. -->
<XMLVM>
  <REGISTERS names="n ITEM seed total trial sum i t1 k need left ways t2 t3"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="ITEM" source="#m100"/>
  <FILL to="m100-m116" value="#0"/>
  <MOVE target="seed" source="#6006"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="trial" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="trial" second="n"/>
    <JNLT to="done1"/>
    <MOVE target="sum" source="#0"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="i" second="#17"/>
      <JNLT to="done2"/>
      <MUL target="t1" first="seed" second="#16807"/>
      <MOD target="seed" first="t1" second="#2147483647"/>
      <MOD target="t1" first="seed" second="#200"/>
      <ADD target="t1" first="#1" second="t1"/>
      <STORE topointed="ITEM" offset="i" from="t1"/>
      <LOAD register="t1" pointer="ITEM" offset="i"/>
      <ADD first="sum" second="t1"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <DIV result="t1" first="sum" second="#4"/>
    <LOCALCALL name="search" to="t1"><PARAM to="k" from="#0"/><PARAM to="need" from="t1"/><PARAM to="left" from="sum"/></LOCALCALL>
    <ADD first="total" second="t1"/>
    <ADD first="trial" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="search"/>
  <CMP first="need" second="#0"/>
  <JNEQ to="end3"/>
    <RETURN from="#1"/>
  <LABEL name="end3"/>
  <CMP first="k" second="#17"/>
  <JEQ to="skip5"/>
  <CMP first="left" second="need"/>
  <JNLT to="end4"/>
  <LABEL name="skip5"/>
    <RETURN from="#0"/>
  <LABEL name="end4"/>
  <ADD target="t1" first="k" second="#1"/>
  <LOAD register="t2" pointer="ITEM" offset="k"/>
  <SUB target="t2" first="left" second="t2"/>
  <LOCALCALL name="search" to="ways"><PARAM to="k" from="t1"/><PARAM to="need" from="need"/><PARAM to="left" from="t2"/></LOCALCALL>
  <LOAD register="t1" pointer="ITEM" offset="k"/>
  <CMP first="t1" second="need"/>
  <JNLE to="end6"/>
    <ADD target="t1" first="k" second="#1"/>
    <LOAD register="t2" pointer="ITEM" offset="k"/>
    <SUB target="t2" first="need" second="t2"/>
    <LOAD register="t3" pointer="ITEM" offset="k"/>
    <SUB target="t3" first="left" second="t3"/>
    <LOCALCALL name="search" to="t1"><PARAM to="k" from="t1"/><PARAM to="need" from="t2"/><PARAM to="left" from="t3"/></LOCALCALL>
    <ADD first="ways" second="t1"/>
  <LABEL name="end6"/>
  <RETURN from="ways"/>
</XMLVM>
