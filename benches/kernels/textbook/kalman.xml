<!-- Tracks a randomly driven cart through n noisy readings with a Kalman filter. -->
<XMLVM>
  <REGISTERS names="n seed dt place speed x v pxx pxv pvv squares step t1 reading t2 gainx gainv surprise"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="2000"/>
  <MOVE target="seed" source="#1960"/>
  <MOVE target="dt" source="#0.1"/>
  <MOVE target="place" source="#0.0"/>
  <MOVE target="speed" source="#1.0"/>
  <MOVE target="x" source="#0.0"/>
  <MOVE target="v" source="#0.0"/>
  <MOVE target="pxx" source="#1.0"/>
  <MOVE target="pxv" source="#0.0"/>
  <MOVE target="pvv" source="#1.0"/>
  <MOVE target="squares" source="#0.0"/>
  <MOVE target="step" source="#0"/>
  <CMP first="step" second="n"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <MUL target="t1" first="seed" second="#16807"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <DIV result="t1" first="seed" second="#2147483647.0"/>
    <SUB first="t1" second="#0.5"/>
    <MUL target="t1" first="#0.2" second="t1"/>
    <ADD first="speed" second="t1"/>
    <MUL target="t1" first="dt" second="speed"/>
    <ADD first="place" second="t1"/>
    <MUL target="t1" first="seed" second="#16807"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <DIV result="t1" first="seed" second="#2147483647.0"/>
    <ADD target="t1" first="place" second="t1"/>
    <SUB target="reading" first="t1" second="#0.5"/>
    <MUL target="t1" first="dt" second="v"/>
    <ADD first="x" second="t1"/>
    <MUL target="t1" first="#2.0" second="pxv"/>
    <MUL target="t2" first="dt" second="pvv"/>
    <ADD first="t1" second="t2"/>
    <MUL target="t1" first="dt" second="t1"/>
    <ADD first="pxx" second="t1"/>
    <MUL target="t1" first="dt" second="pvv"/>
    <ADD first="pxv" second="t1"/>
    <ADD first="pvv" second="#0.0033"/>
    <ADD target="t1" first="pxx" second="#0.083"/>
    <DIV result="gainx" first="pxx" second="t1"/>
    <ADD target="t1" first="pxx" second="#0.083"/>
    <DIV result="gainv" first="pxv" second="t1"/>
    <SUB target="surprise" first="reading" second="x"/>
    <MUL target="t1" first="gainx" second="surprise"/>
    <ADD first="x" second="t1"/>
    <MUL target="t1" first="gainv" second="surprise"/>
    <ADD first="v" second="t1"/>
    <MUL target="t1" first="gainv" second="pxv"/>
    <SUB first="pvv" second="t1"/>
    <MUL target="t1" first="gainx" second="pxv"/>
    <SUB first="pxv" second="t1"/>
    <MUL target="t1" first="gainx" second="pxx"/>
    <SUB first="pxx" second="t1"/>
    <SUB target="t1" first="x" second="place"/>
    <SUB target="t2" first="x" second="place"/>
    <MUL first="t1" second="t2"/>
    <ADD first="squares" second="t1"/>
    <ADD first="step" second="#1"/>
    <CMP first="step" second="n"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MUL target="t1" first="squares" second="#10000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
