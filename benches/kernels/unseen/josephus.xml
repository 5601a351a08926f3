<!-- Sums the survivors of the Josephus circles of up to n people, walking a linked ring. -->
<XMLVM>
  <REGISTERS names="n NEXT total people t1 count i at k"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="40"/>
  <ALLOC pointer="NEXT" length="n" type="int"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="people" source="#1"/>
  <LABEL name="loop1"/>
    <CMP first="people" second="n"/>
    <JNLE to="done1"/>
    <MOD target="t1" first="people" second="#13"/>
    <ADD target="t1" first="#5" second="t1"/>
    <LOCALCALL name="survivor" to="t1"><PARAM to="people" from="people"/><PARAM to="count" from="t1"/></LOCALCALL>
    <ADD first="total" second="t1"/>
    <ADD first="people" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="survivor"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="i" second="people"/>
    <JNLT to="done2"/>
    <ADD target="t1" first="i" second="#1"/>
    <MOD first="t1" second="people"/>
    <STORE topointed="NEXT" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <SUB target="at" first="people" second="#1"/>
  <LABEL name="loop3"/>
    <LOAD register="t1" pointer="NEXT" offset="at"/>
    <CMP first="t1" second="at"/>
    <JEQ to="done3"/>
    <MOVE target="k" source="#1"/>
    <LABEL name="loop4"/>
      <CMP first="k" second="count"/>
      <JNLT to="done4"/>
      <LOAD register="at" pointer="NEXT" offset="at"/>
      <ADD first="k" second="#1"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <LOAD register="t1" pointer="NEXT" offset="at"/>
    <LOAD register="t1" pointer="NEXT" offset="t1"/>
    <STORE topointed="NEXT" offset="at" from="t1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <ADD target="t1" first="at" second="#1"/>
  <RETURN from="t1"/>
</XMLVM>
