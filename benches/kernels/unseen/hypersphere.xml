<!-- The volume of the six-dimensional unit ball, from n random points. -->
<XMLVM>
  <REGISTERS names="n seed inside trial radius axis t1 x t2"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1000"/>
  <MOVE target="seed" source="#314159"/>
  <MOVE target="inside" source="#0"/>
  <MOVE target="trial" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="trial" second="n"/>
    <JNLT to="done1"/>
    <MOVE target="radius" source="#0.0"/>
    <MOVE target="axis" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="axis" second="#6"/>
      <JNLT to="done2"/>
      <MUL target="t1" first="seed" second="#48271"/>
      <MOD target="seed" first="t1" second="#2147483647"/>
      <CONV target="t1" register="seed" to="double"/>
      <MUL target="t1" first="#2.0" second="t1"/>
      <DIV first="t1" second="#2147483647.0"/>
      <SUB target="x" first="t1" second="#1.0"/>
      <MUL target="t1" first="x" second="x"/>
      <ADD first="radius" second="t1"/>
      <ADD first="axis" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <CMP first="radius" second="#1.0"/>
    <JNLE to="end3"/>
      <ADD first="inside" second="#1"/>
    <LABEL name="end3"/>
    <ADD first="trial" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <CONV target="t1" register="inside" to="double"/>
  <MUL target="t1" first="#64.0" second="t1"/>
  <CONV target="t2" register="n" to="double"/>
  <DIV first="t1" second="t2"/>
  <MUL first="t1" second="#100000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
