<!-- Sums the amicable numbers up to n, finding divisors by trial division. -->
<XMLVM>
  <REGISTERS names="n total a b m t1 sum d"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1300"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="a" source="#2"/>
  <LABEL name="loop1"/>
    <CMP first="a" second="n"/>
    <JNLE to="done1"/>
    <LOCALCALL name="aliquot" to="b"><PARAM to="m" from="a"/></LOCALCALL>
    <CMP first="b" second="a"/>
    <JNGR to="end2"/>
    <LOCALCALL name="aliquot" to="t1"><PARAM to="m" from="b"/></LOCALCALL>
    <CMP first="t1" second="a"/>
    <JNEQ to="end2"/>
      <ADD target="t1" first="a" second="b"/>
      <ADD first="total" second="t1"/>
    <LABEL name="end2"/>
    <ADD first="a" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="aliquot"/>
  <MOVE target="sum" source="#1"/>
  <MOVE target="d" source="#2"/>
  <LABEL name="loop3"/>
    <MUL target="t1" first="d" second="d"/>
    <CMP first="t1" second="m"/>
    <JNLE to="done3"/>
    <MOD target="t1" first="m" second="d"/>
    <CMP first="t1" second="#0"/>
    <JNEQ to="end4"/>
      <ADD first="sum" second="d"/>
      <MUL target="t1" first="d" second="d"/>
      <CMP first="t1" second="m"/>
      <JEQ to="end5"/>
        <DIV result="t1" first="m" second="d"/>
        <ADD first="sum" second="t1"/>
      <LABEL name="end5"/>
    <LABEL name="end4"/>
    <ADD first="d" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <RETURN from="sum"/>
</XMLVM>
