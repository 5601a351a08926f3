<!-- Counts into a table of a million cells, of which one holds `outlier`. -->
<XMLVM>
  <REGISTERS names="n outlier i at x"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="outlier" type="int" to="outlier"/>
  <FILL to="#m1000[#1048577]" value="#0"/>
  <STORE to="m1000" offset="#1048576" from="outlier"/>
  <MOVE target="at" source="#1"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <MUL first="at" second="#6364136223846793005" wrap="true"/>
    <ADD first="at" second="#1" wrap="true"/>
    <SHR target="x" first="at" second="#44"/>
    <LOAD register="outlier" index="m1000" offset="x"/>
    <ADD first="outlier" second="#1"/>
    <STORE to="m1000" offset="x" from="outlier"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <LOAD register="x" index="m1000" offset="#0"/>
  <SHOW register="x"/>
  <QUIT/>
</XMLVM>
