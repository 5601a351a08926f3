<!-- Counts the inversions of n random numbers with a recursive merge sort. -->
<XMLVM>
  <REGISTERS names="n A SPARE seed i t1 lo hi mid count j k t2"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="400"/>
  <ALLOC pointer="A" length="n" type="int32"/>
  <ALLOC pointer="SPARE" length="n" type="int32"/>
  <MOVE target="seed" source="#1945"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNLT to="done1"/>
    <MUL target="t1" first="seed" second="#48271"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <MOD target="t1" first="seed" second="#1000000"/>
    <STORE array="A[n]" at="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <LOCALCALL name="sort" to="t1"><PARAM to="lo" from="#0"/><PARAM to="hi" from="n"/></LOCALCALL>
  <RETURN from="t1"/>

  <LABEL name="sort"/>
  <SUB target="t1" first="hi" second="lo"/>
  <CMP first="t1" second="#2"/>
  <JNLT to="end2"/>
    <RETURN from="#0"/>
  <LABEL name="end2"/>
  <ADD target="t1" first="lo" second="hi"/>
  <DIV result="mid" first="t1" second="#2"/>
  <LOCALCALL name="sort" to="count"><PARAM to="lo" from="lo"/><PARAM to="hi" from="mid"/></LOCALCALL>
  <LOCALCALL name="sort" to="t1"><PARAM to="lo" from="mid"/><PARAM to="hi" from="hi"/></LOCALCALL>
  <ADD first="count" second="t1"/>
  <MOVE target="i" source="lo"/>
  <MOVE target="j" source="mid"/>
  <MOVE target="k" source="lo"/>
  <LABEL name="loop3"/>
    <CMP first="k" second="hi"/>
    <JNLT to="done3"/>
    <CMP first="j" second="hi"/>
    <JGE to="skip5"/>
    <CMP first="i" second="mid"/>
    <JNLT to="else4"/>
    <LOAD register="t1" array="A[n]" at="i"/>
    <LOAD register="t2" array="A[n]" at="j"/>
    <CMP first="t1" second="t2"/>
    <JNLE to="else4"/>
    <LABEL name="skip5"/>
      <LOAD register="t1" array="A[n]" at="i"/>
      <STORE array="SPARE[n]" at="k" from="t1"/>
      <ADD first="i" second="#1"/>
      <JMP to="end4"/>
    <LABEL name="else4"/>
      <LOAD register="t1" array="A[n]" at="j"/>
      <STORE array="SPARE[n]" at="k" from="t1"/>
      <ADD first="j" second="#1"/>
      <SUB target="t1" first="mid" second="i"/>
      <ADD first="count" second="t1"/>
    <LABEL name="end4"/>
    <ADD first="k" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <MOVE target="k" source="lo"/>
  <LABEL name="loop6"/>
    <CMP first="k" second="hi"/>
    <JNLT to="done6"/>
    <LOAD register="t1" array="SPARE[n]" at="k"/>
    <STORE array="A[n]" at="k" from="t1"/>
    <ADD first="k" second="#1"/>
    <JMP to="loop6"/>
  <LABEL name="done6"/>
  <RETURN from="count"/>
</XMLVM>
