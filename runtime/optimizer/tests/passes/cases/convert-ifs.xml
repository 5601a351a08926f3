<!-- The branch only chooses the larger value. -->
<XMLVM>
  <REGISTERS names="i sum x"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="hot"/>
  <XOR target="x" first="i" second="#5"/>
  <CMP first="x" second="sum"/>
  <JNGR to="next"/>
  <MOVE target="sum" source="x"/>
  <LABEL name="next"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
