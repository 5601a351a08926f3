<!-- The range of a ball with quadratic air drag for each of n launch directions. -->
<XMLVM>
  <REGISTERS names="n RANGE dt p slope t1 t2 vx vy x y speed total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="4"/>
  <MOVE target="RANGE" source="#m100"/>
  <FILL to="m100-m50099" value="#0.0"/>
  <MOVE target="dt" source="#0.002"/>
  <MOVE target="p" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="p" second="n"/>
    <JNLT to="done1"/>
    <CONV target="t1" register="p" to="double"/>
    <MUL target="t1" first="#2.0" second="t1"/>
    <CONV target="t2" register="n" to="double"/>
    <DIV first="t1" second="t2"/>
    <ADD target="slope" first="#0.1" second="t1"/>
    <MUL target="t1" first="slope" second="slope"/>
    <ADD target="t1" first="#1.0" second="t1"/>
    <SQRT target="t1" source="t1"/>
    <DIV result="vx" first="#40.0" second="t1"/>
    <MUL target="vy" first="slope" second="vx"/>
    <MOVE target="x" source="#0.0"/>
    <MOVE target="y" source="#1.0"/>
    <LABEL name="loop2"/>
      <CMP first="y" second="#0.0"/>
      <JNGR to="done2"/>
      <MUL target="t1" first="vx" second="vx"/>
      <MUL target="t2" first="vy" second="vy"/>
      <ADD first="t1" second="t2"/>
      <SQRT target="speed" source="t1"/>
      <MUL target="t1" first="#0.008" second="speed"/>
      <MUL first="t1" second="vx"/>
      <MUL first="t1" second="dt"/>
      <SUB first="vx" second="t1"/>
      <MUL target="t1" first="#0.008" second="speed"/>
      <MUL first="t1" second="vy"/>
      <ADD target="t1" first="#9.81" second="t1"/>
      <MUL first="t1" second="dt"/>
      <SUB first="vy" second="t1"/>
      <MUL target="t1" first="vx" second="dt"/>
      <ADD first="x" second="t1"/>
      <MUL target="t1" first="vy" second="dt"/>
      <ADD first="y" second="t1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <STORE topointed="RANGE" offset="p" from="x"/>
    <ADD first="p" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="p" source="#0"/>
  <LABEL name="loop3"/>
    <CMP first="p" second="n"/>
    <JNLT to="done3"/>
    <LOAD register="t1" pointer="RANGE" offset="p"/>
    <ADD first="total" second="t1"/>
    <ADD first="p" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <MUL target="t1" first="total" second="#10000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
