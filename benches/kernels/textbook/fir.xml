<!-- The energy of n blocks of a noisy sawtooth after a 48-tap low-pass filter. -->
<XMLVM>
  <REGISTERS names="n H X Y k u t1 seed energy block i t2 acc"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <ALLOC pointer="H" length="#48" type="double"/>
  <ALLOC pointer="X" length="#1024" type="double"/>
  <ALLOC pointer="Y" length="#1024" type="double"/>
  <MOVE target="k" source="#0"/>
  <CMP first="k" second="#48"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <CONV target="t1" register="k" to="double"/>
    <SUB first="t1" second="#23.5"/>
    <DIV result="u" first="t1" second="#24.0"/>
    <MUL target="t1" first="u" second="u"/>
    <SUB target="t1" first="#1.0" second="t1"/>
    <DIV first="t1" second="#32.0"/>
    <STORE array="H[#48]" at="k" from="t1"/>
    <ADD first="k" second="#1"/>
    <CMP first="k" second="#48"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="seed" source="#808"/>
  <MOVE target="energy" source="#0.0"/>
  <MOVE target="block" source="#0"/>
  <CMP first="block" second="n"/>
  <JNLT to="done2"/>
  <LABEL name="loop2"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="#1024"/>
    <JNLT to="done3"/>
    <LABEL name="loop3"/>
      <MUL target="t1" first="seed" second="#16807"/>
      <MOD target="seed" first="t1" second="#2147483647"/>
      <MOD target="t1" first="i" second="#200"/>
      <CONV target="t1" register="t1" to="double"/>
      <DIV first="t1" second="#100.0"/>
      <SUB first="t1" second="#1.5"/>
      <CONV target="t2" register="seed" to="double"/>
      <DIV first="t2" second="#2147483647.0"/>
      <ADD first="t1" second="t2"/>
      <STORE array="X[#1024]" at="i" from="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#1024"/>
      <JLT to="loop3"/>
    <LABEL name="done3"/>
    <MOVE target="i" source="#47"/>
    <CMP first="i" second="#1024"/>
    <JNLT to="done4"/>
    <LABEL name="loop4"/>
      <MOVE target="acc" source="#0.0"/>
      <MOVE target="k" source="#0"/>
      <CMP first="k" second="#48"/>
      <JNLT to="done5"/>
      <LABEL name="loop5"/>
        <LOAD register="t1" array="H[#48]" at="k"/>
        <SUB target="t2" first="i" second="k"/>
        <LOAD register="t2" array="X[#1024]" at="t2"/>
        <MUL first="t1" second="t2"/>
        <ADD first="acc" second="t1"/>
        <ADD first="k" second="#1"/>
        <CMP first="k" second="#48"/>
        <JLT to="loop5"/>
      <LABEL name="done5"/>
      <STORE array="Y[#1024]" at="i" from="acc"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#1024"/>
      <JLT to="loop4"/>
    <LABEL name="done4"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="#1024"/>
    <JNLT to="done6"/>
    <LABEL name="loop6"/>
      <LOAD register="t1" array="Y[#1024]" at="i"/>
      <LOAD register="t2" array="Y[#1024]" at="i"/>
      <MUL first="t1" second="t2"/>
      <ADD first="energy" second="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#1024"/>
      <JLT to="loop6"/>
    <LABEL name="done6"/>
    <ADD first="block" second="#1"/>
    <CMP first="block" second="n"/>
    <JLT to="loop2"/>
  <LABEL name="done2"/>
  <MUL target="t1" first="energy" second="#10000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
