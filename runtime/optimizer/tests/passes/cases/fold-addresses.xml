<!-- The constant part of the address moves into the load. -->
<XMLVM>
  <REGISTERS names="i sum x"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <FILL to="m100-m299" value="#3"/>
  <LABEL name="hot"/>
  <LOAD register="x" index="m100" offset="i"/>
  <ADD first="sum" second="x"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
