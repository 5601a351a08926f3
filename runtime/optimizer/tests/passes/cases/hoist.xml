<!-- The load and its product are the same in every iteration. -->
<XMLVM>
  <REGISTERS names="i sum x y"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <FILL to="m100-m299" value="#3"/>
  <MOVE target="y" source="#5"/>
  <LABEL name="hot"/>
  <LOAD register="x" index="m100" offset="y"/>
  <MUL first="x" second="x"/>
  <ADD first="sum" second="x"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
