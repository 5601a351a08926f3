<!-- The values of n random game trees, by negamax search with alpha-beta pruning. -->
<XMLVM>
  <REGISTERS names="n total game t1 position depth alpha beta move child t2 score t3"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="game" source="#1"/>
  <CMP first="game" second="n"/>
  <JNLE to="done1"/>
  <LABEL name="loop1"/>
    <LOCALCALL name="negamax" to="t1"><PARAM to="position" from="game"/><PARAM to="depth" from="#6"/><PARAM to="alpha" from="#-1001"/><PARAM to="beta" from="#1001"/></LOCALCALL>
    <ADD target="t1" first="#1000" second="t1"/>
    <ADD first="total" second="t1"/>
    <ADD first="game" second="#1"/>
    <CMP first="game" second="n"/>
    <JLE to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="negamax"/>
  <CMP first="depth" second="#0"/>
  <JNEQ to="end2"/>
    <MOD target="t1" first="position" second="#2001"/>
    <SUB first="t1" second="#1000"/>
    <RETURN from="t1"/>
  <LABEL name="end2"/>
  <MOVE target="move" source="#1"/>
  <CMP first="move" second="#6"/>
  <JNLT to="done3"/>
  <LABEL name="loop3"/>
    <MUL target="t1" first="position" second="#48271"/>
    <MUL target="t2" first="move" second="#104729"/>
    <ADD first="t1" second="t2"/>
    <MOD first="t1" second="#2147483647"/>
    <MUL first="t1" second="#16807"/>
    <MOD target="child" first="t1" second="#2147483647"/>
    <SUB target="t1" first="depth" second="#1"/>
    <NEG target="t2" source="beta"/>
    <NEG target="t3" source="alpha"/>
    <LOCALCALL name="negamax" to="t1"><PARAM to="position" from="child"/><PARAM to="depth" from="t1"/><PARAM to="alpha" from="t2"/><PARAM to="beta" from="t3"/></LOCALCALL>
    <NEG target="score" source="t1"/>
    <CMP first="score" second="alpha"/>
    <JNGR to="end4"/>
      <MOVE target="alpha" source="score"/>
    <LABEL name="end4"/>
    <CMP first="alpha" second="beta"/>
    <JGE to="done3"/>
    <ADD first="move" second="#1"/>
    <CMP first="move" second="#6"/>
    <JLT to="loop3"/>
  <LABEL name="done3"/>
  <RETURN from="alpha"/>
</XMLVM>
