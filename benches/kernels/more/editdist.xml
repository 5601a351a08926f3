<!-- The edit distance of two pseudo-random strings of n letters. -->
<XMLVM>
  <REGISTERS names="n A B ROW x i t1 j j_end diagonal a best left"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="100"/>
  <MOVE target="A" source="#m100"/>
  <FILL to="m100-m10099" value="#0"/>
  <MOVE target="B" source="#m10100"/>
  <FILL to="m10100-m20099" value="#0"/>
  <MOVE target="ROW" source="#m20100"/>
  <FILL to="m20100-m30100" value="#0"/>
  <MOVE target="x" source="#1"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNLT to="done1"/>
    <MUL target="t1" first="x" second="#48271"/>
    <MOD target="x" first="t1" second="#2147483647"/>
    <MOD target="t1" first="x" second="#4"/>
    <STORE topointed="A" offset="i" from="t1"/>
    <MUL target="t1" first="x" second="#48271"/>
    <MOD target="x" first="t1" second="#2147483647"/>
    <MOD target="t1" first="x" second="#4"/>
    <STORE topointed="B" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="j" source="#0"/>
  <ADD target="j_end" first="n" second="#1"/>
  <LABEL name="loop2"/>
    <CMP first="j" second="j_end"/>
    <JNLT to="done2"/>
    <STORE topointed="ROW" offset="j" from="j"/>
    <ADD first="j" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop3"/>
    <CMP first="i" second="n"/>
    <JNLT to="done3"/>
    <LOAD register="diagonal" index="20100"/>
    <ADD target="t1" first="i" second="#1"/>
    <STORE to="20100" from="t1"/>
    <LOAD register="a" pointer="A" offset="i"/>
    <MOVE target="j" source="#0"/>
    <LABEL name="loop4"/>
      <CMP first="j" second="n"/>
      <JNLT to="done4"/>
      <MOVE target="best" source="diagonal"/>
      <LOAD register="t1" pointer="B" offset="j"/>
      <CMP first="a" second="t1"/>
      <JEQ to="else5"/>
      <ADD first="best" second="#1"/>
      <LABEL name="else5"/>
      <ADD target="t1" first="j" second="#1"/>
      <LOAD register="diagonal" pointer="ROW" offset="t1"/>
      <ADD target="t1" first="diagonal" second="#1"/>
      <CMP first="t1" second="best"/>
      <JNLT to="else6"/>
      <ADD target="best" first="diagonal" second="#1"/>
      <LABEL name="else6"/>
      <LOAD register="t1" pointer="ROW" offset="j"/>
      <ADD target="left" first="t1" second="#1"/>
      <CMP first="left" second="best"/>
      <JNLT to="else7"/>
      <MOVE target="best" source="left"/>
      <LABEL name="else7"/>
      <ADD target="t1" first="j" second="#1"/>
      <STORE topointed="ROW" offset="t1" from="best"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <LOAD register="t1" pointer="ROW" offset="n"/>
  <RETURN from="t1"/>
</XMLVM>
