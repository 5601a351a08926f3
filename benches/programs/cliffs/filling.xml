<!-- Fills `n` new cells, upward if `step` is 1 and downward if it is -1, and then sums them. -->
<XMLVM>
  <REGISTERS names="n step i at x sum"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="step" type="int" to="step"/>
  <MOVE target="at" source="#m500000000"/>
  <MOVE target="sum" source="#0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="fill"/>
    <STORE topointed="at" offset="#0" from="i"/>
    <ADD first="at" second="step"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="fill"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <SUB first="at" second="step"/>
    <LOAD register="x" pointer="at"/>
    <ADD first="sum" second="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="sum"/>
  <QUIT/>
</XMLVM>
