<!-- One name is one register everywhere, labels are local, and documents may name each other. -->
<XMLVM>
  <REGISTERS names="other total"/>
  <START/>
  <MOVE target="total" source="#1"/>
  <MOVE target="r0" source="#10"/>
  <LOCALCALL name="add" file="lib/counter.xml" to="total,r0"/>
  <SHOW from="total,r0"/> <!-- expect: 2 11 -->
  <LOCALCALL name="back" file="lib/counter.xml" to="other"/>
  <SHOW from="other"/> <!-- expect: 6 -->
  <QUIT/>
  <LABEL name="add"/>
  <FAIL message="this document's label was taken"/>
  <LABEL name="triple"/>
  <MUL first="total" second="#3"/>
  <RETURN from="total"/>
</XMLVM>
