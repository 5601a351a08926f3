<!-- Finds n patterns in a random text with the Knuth-Morris-Pratt algorithm. -->
<XMLVM>
  <REGISTERS names="n TEXT PATTERN BORDER seed i t1 total p k t2"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="2"/>
  <MOVE target="TEXT" source="#m100"/>
  <FILL to="m100-m10099" value="#0"/>
  <MOVE target="PATTERN" source="#m10100"/>
  <FILL to="m10100-m10106" value="#0"/>
  <MOVE target="BORDER" source="#m10107"/>
  <FILL to="m10107-m10113" value="#0"/>
  <MOVE target="seed" source="#31"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="#10000"/>
    <JNLT to="done1"/>
    <MUL target="t1" first="seed" second="#16807"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <MOD target="t1" first="seed" second="#3"/>
    <STORE topointed="TEXT" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="p" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="p" second="n"/>
    <JNLT to="done2"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop3"/>
      <CMP first="i" second="#7"/>
      <JNLT to="done3"/>
      <MUL target="t1" first="seed" second="#16807"/>
      <MOD target="seed" first="t1" second="#2147483647"/>
      <MOD target="t1" first="seed" second="#3"/>
      <STORE topointed="PATTERN" offset="i" from="t1"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <MOVE target="k" source="#0"/>
    <MOVE target="i" source="#1"/>
    <LABEL name="loop4"/>
      <CMP first="i" second="#7"/>
      <JNLT to="done4"/>
      <LABEL name="loop5"/>
        <CMP first="k" second="#0"/>
        <JNGR to="done5"/>
        <LOAD register="t1" pointer="PATTERN" offset="i"/>
        <LOAD register="t2" pointer="PATTERN" offset="k"/>
        <CMP first="t1" second="t2"/>
        <JEQ to="done5"/>
        <SUB target="t1" first="k" second="#1"/>
        <LOAD register="k" pointer="BORDER" offset="t1"/>
        <JMP to="loop5"/>
      <LABEL name="done5"/>
      <LOAD register="t1" pointer="PATTERN" offset="i"/>
      <LOAD register="t2" pointer="PATTERN" offset="k"/>
      <CMP first="t1" second="t2"/>
      <JNEQ to="end6"/>
        <ADD first="k" second="#1"/>
      <LABEL name="end6"/>
      <STORE topointed="BORDER" offset="i" from="k"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <MOVE target="k" source="#0"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop7"/>
      <CMP first="i" second="#10000"/>
      <JNLT to="done7"/>
      <LABEL name="loop8"/>
        <CMP first="k" second="#0"/>
        <JNGR to="done8"/>
        <LOAD register="t1" pointer="TEXT" offset="i"/>
        <LOAD register="t2" pointer="PATTERN" offset="k"/>
        <CMP first="t1" second="t2"/>
        <JEQ to="done8"/>
        <SUB target="t1" first="k" second="#1"/>
        <LOAD register="k" pointer="BORDER" offset="t1"/>
        <JMP to="loop8"/>
      <LABEL name="done8"/>
      <LOAD register="t1" pointer="TEXT" offset="i"/>
      <LOAD register="t2" pointer="PATTERN" offset="k"/>
      <CMP first="t1" second="t2"/>
      <JNEQ to="end9"/>
        <ADD first="k" second="#1"/>
      <LABEL name="end9"/>
      <CMP first="k" second="#7"/>
      <JNEQ to="end10"/>
        <ADD first="total" second="i"/>
        <SUB target="t1" first="k" second="#1"/>
        <LOAD register="k" pointer="BORDER" offset="t1"/>
      <LABEL name="end10"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop7"/>
    <LABEL name="done7"/>
    <ADD first="p" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <RETURN from="total"/>
</XMLVM>
