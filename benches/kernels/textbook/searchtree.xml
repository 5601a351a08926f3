<!-- Inserts n random keys into a binary search tree and sums the depths of its nodes. -->
<XMLVM>
  <REGISTERS names="n KEY KEY_len LEFT RIGHT seed i t1 node key depth at t2 t3"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="500"/>
  <ADD target="KEY_len" first="n" second="#1"/>
  <ALLOC pointer="KEY" length="KEY_len" type="int32"/>
  <ALLOC pointer="LEFT" length="KEY_len" type="int32"/>
  <ALLOC pointer="RIGHT" length="KEY_len" type="int32"/>
  <MOVE target="seed" source="#987654"/>
  <MOVE target="i" source="#1"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNLE to="done1"/>
    <MUL target="t1" first="seed" second="#48271"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <LOCALCALL name="insert"><PARAM to="node" from="i"/><PARAM to="key" from="seed"/></LOCALCALL>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <LOCALCALL name="depths" to="t1"><PARAM to="node" from="#1"/><PARAM to="depth" from="#1"/></LOCALCALL>
  <RETURN from="t1"/>

  <LABEL name="insert"/>
  <STORE array="KEY[KEY_len]" at="node" from="key"/>
  <MOVE target="at" source="#1"/>
  <LABEL name="loop2"/>
    <CMP first="at" second="node"/>
    <JEQ to="done2"/>
    <LOAD register="t1" array="KEY[KEY_len]" at="at"/>
    <CMP first="key" second="t1"/>
    <JNLT to="else3"/>
      <LOAD register="t1" array="LEFT[KEY_len]" at="at"/>
      <CMP first="t1" second="#0"/>
      <JNEQ to="end4"/>
        <STORE array="LEFT[KEY_len]" at="at" from="node"/>
      <LABEL name="end4"/>
      <LOAD register="at" array="LEFT[KEY_len]" at="at"/>
      <JMP to="end3"/>
    <LABEL name="else3"/>
      <LOAD register="t1" array="RIGHT[KEY_len]" at="at"/>
      <CMP first="t1" second="#0"/>
      <JNEQ to="end5"/>
        <STORE array="RIGHT[KEY_len]" at="at" from="node"/>
      <LABEL name="end5"/>
      <LOAD register="at" array="RIGHT[KEY_len]" at="at"/>
    <LABEL name="end3"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <RETURN/>

  <LABEL name="depths"/>
  <CMP first="node" second="#0"/>
  <JNEQ to="end6"/>
    <RETURN from="#0"/>
  <LABEL name="end6"/>
  <LOAD register="t1" array="LEFT[KEY_len]" at="node"/>
  <ADD target="t2" first="depth" second="#1"/>
  <LOCALCALL name="depths" to="t1"><PARAM to="node" from="t1"/><PARAM to="depth" from="t2"/></LOCALCALL>
  <ADD target="t1" first="depth" second="t1"/>
  <LOAD register="t2" array="RIGHT[KEY_len]" at="node"/>
  <ADD target="t3" first="depth" second="#1"/>
  <LOCALCALL name="depths" to="t2"><PARAM to="node" from="t2"/><PARAM to="depth" from="t3"/></LOCALCALL>
  <ADD first="t1" second="t2"/>
  <RETURN from="t1"/>
</XMLVM>
