<!-- Sums the odd numbers up to n that pass Fermat's test to base 2 but not to base 3. -->
<XMLVM>
  <REGISTERS names="n total m t1 base exponent modulus result"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="700"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="m" source="#5"/>
  <CMP first="m" second="n"/>
  <JNLE to="done1"/>
  <LABEL name="loop1"/>
    <SUB target="t1" first="m" second="#1"/>
    <LOCALCALL name="power" to="t1"><PARAM to="base" from="#2"/><PARAM to="exponent" from="t1"/><PARAM to="modulus" from="m"/></LOCALCALL>
    <CMP first="t1" second="#1"/>
    <JNEQ to="end2"/>
    <SUB target="t1" first="m" second="#1"/>
    <LOCALCALL name="power" to="t1"><PARAM to="base" from="#3"/><PARAM to="exponent" from="t1"/><PARAM to="modulus" from="m"/></LOCALCALL>
    <CMP first="t1" second="#1"/>
    <JEQ to="end2"/>
      <ADD first="total" second="m"/>
    <LABEL name="end2"/>
    <ADD first="m" second="#2"/>
    <CMP first="m" second="n"/>
    <JLE to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="power"/>
  <MOVE target="result" source="#1"/>
  <LABEL name="loop3"/>
    <CMP first="exponent" second="#0"/>
    <JNGR to="done3"/>
    <MOD target="t1" first="exponent" second="#2"/>
    <CMP first="t1" second="#1"/>
    <JNEQ to="end4"/>
      <MUL target="t1" first="result" second="base"/>
      <MOD target="result" first="t1" second="modulus"/>
    <LABEL name="end4"/>
    <MUL target="t1" first="base" second="base"/>
    <MOD target="base" first="t1" second="modulus"/>
    <DIV first="exponent" second="#2"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <RETURN from="result"/>
</XMLVM>
