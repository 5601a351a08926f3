<!-- The variance of the logistic map's orbit for each of n growth rates. -->
<XMLVM>
  <REGISTERS names="n SPREAD p rate t1 t2 x step sum squares mean total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="8"/>
  <ALLOC pointer="SPREAD" length="n" type="double"/>
  <MOVE target="p" source="#0"/>
  <CMP first="p" second="n"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <CONV target="t1" register="p" to="double"/>
    <MUL target="t1" first="#1.2" second="t1"/>
    <CONV target="t2" register="n" to="double"/>
    <DIV first="t1" second="t2"/>
    <ADD target="rate" first="#2.8" second="t1"/>
    <MOVE target="x" source="#0.4"/>
    <MOVE target="step" source="#0"/>
    <CMP first="step" second="#500"/>
    <JNLT to="done2"/>
    <LABEL name="loop2"/>
      <MUL target="t1" first="rate" second="x"/>
      <SUB target="t2" first="#1.0" second="x"/>
      <MUL target="x" first="t1" second="t2"/>
      <ADD first="step" second="#1"/>
      <CMP first="step" second="#500"/>
      <JLT to="loop2"/>
    <LABEL name="done2"/>
    <MOVE target="sum" source="#0.0"/>
    <MOVE target="squares" source="#0.0"/>
    <MOVE target="step" source="#0"/>
    <CMP first="step" second="#2000"/>
    <JNLT to="done3"/>
    <LABEL name="loop3"/>
      <MUL target="t1" first="rate" second="x"/>
      <SUB target="t2" first="#1.0" second="x"/>
      <MUL target="x" first="t1" second="t2"/>
      <ADD first="sum" second="x"/>
      <MUL target="t1" first="x" second="x"/>
      <ADD first="squares" second="t1"/>
      <ADD first="step" second="#1"/>
      <CMP first="step" second="#2000"/>
      <JLT to="loop3"/>
    <LABEL name="done3"/>
    <DIV result="mean" first="sum" second="#2000.0"/>
    <DIV result="t1" first="squares" second="#2000.0"/>
    <MUL target="t2" first="mean" second="mean"/>
    <SUB first="t1" second="t2"/>
    <STORE topointed="SPREAD" offset="p" from="t1"/>
    <ADD first="p" second="#1"/>
    <CMP first="p" second="n"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="p" source="#0"/>
  <CMP first="p" second="n"/>
  <JNLT to="done4"/>
  <LABEL name="loop4"/>
    <LOAD register="t1" pointer="SPREAD" offset="p"/>
    <ADD first="total" second="t1"/>
    <ADD first="p" second="#1"/>
    <CMP first="p" second="n"/>
    <JLT to="loop4"/>
  <LABEL name="done4"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
