<!-- A routine that looks up a table from the cell number `start`. From 0, the table covers its parameter. -->
<XMLVM>
  <REGISTERS names="n start table i x sum"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="start" type="int" to="start"/>
  <CONV register="start" to="index" target="table"/>
  <FILL to="m0-m99" value="#3"/>
  <MOVE target="sum" source="#0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <LOCALCALL name="look_up" to="x"><PARAM from="i"/></LOCALCALL>
    <ADD first="sum" second="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="sum"/>
  <QUIT/>
  <LABEL name="look_up"/>
  <LOAD register="x" index="m1"/>
  <MOD first="x" second="#50"/>
  <LOAD register="x" pointer="table" offset="x"/>
  <RETURN from="x"/>
</XMLVM>
