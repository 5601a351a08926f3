<!-- Each instruction becomes typed nodes, and the way out, which has not run, becomes a guard. -->
<XMLVM>
  <REGISTERS names="i sum"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="hot"/>
  <ADD first="sum" second="i"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
