<!-- The iterations are independent but for a sum. -->
<XMLVM>
  <REGISTERS names="i sum x"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <FILL to="m100-m299" value="#3"/>
  <LABEL name="hot"/>
  <LOAD register="x" index="m100" offset="i"/>
  <MUL first="x" second="x"/>
  <STORE to="m1000" offset="i" from="x"/>
  <ADD first="sum" second="x"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
