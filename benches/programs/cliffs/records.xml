<!-- Updates an int and a double of each of 100,000 records. They lie side by side if `step` is 2, and in two arrays if it is 1. -->
<XMLVM>
  <REGISTERS names="n step round i at doubles count x"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="step" type="int" to="step"/>
  <MOVE target="doubles" source="#m1001"/>
  <CMP first="step" second="#2"/>
  <JEQ to="placed"/>
  <ADD first="doubles" second="#200000"/>
  <LABEL name="placed"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="make"/>
    <MUL target="at" first="i" second="step"/>
    <STORE to="m1000" offset="at" from="i"/>
    <STORE topointed="doubles" offset="at" from="#1.0"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#100000"/>
    <JLT to="make"/>
  <MOVE target="round" source="#0"/>
  <LABEL name="each_round"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="each_i"/>
      <MUL target="at" first="i" second="step"/>
      <LOAD register="count" index="m1000" offset="at"/>
      <LOAD register="x" pointer="doubles" offset="at"/>
      <MUL first="x" second="#0.5"/>
      <ADD first="x" second="count"/>
      <ADD first="count" second="#1"/>
      <STORE to="m1000" offset="at" from="count"/>
      <STORE topointed="doubles" offset="at" from="x"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#100000"/>
      <JLT to="each_i"/>
    <ADD first="round" second="#1"/>
    <CMP first="round" second="n"/>
    <JLT to="each_round"/>
  <SHOW register="x"/>
  <QUIT/>
</XMLVM>
