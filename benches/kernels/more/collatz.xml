<!-- The total length of the Collatz sequences that start below n. -->
<XMLVM>
  <REGISTERS names="n total i x t1"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="300"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="i" source="#1"/>
  <CMP first="i" second="n"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <MOVE target="x" source="i"/>
    <CMP first="x" second="#1"/>
    <JEQ to="done2"/>
    <LABEL name="loop2"/>
      <MOD target="t1" first="x" second="#2"/>
      <CMP first="t1" second="#0"/>
      <JNEQ to="else3"/>
      <DIV result="x" first="x" second="#2"/>
      <JMP to="end3"/>
      <LABEL name="else3"/>
      <MUL target="t1" first="x" second="#3"/>
      <ADD target="x" first="t1" second="#1"/>
      <LABEL name="end3"/>
      <ADD first="total" second="#1"/>
      <CMP first="x" second="#1"/>
      <JNEQ to="loop2"/>
    <LABEL name="done2"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>
</XMLVM>
