<!-- Nothing reads the square root. -->
<XMLVM>
  <REGISTERS names="i sum x"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="hot"/>
  <SQRT target="x" source="i"/>
  <ADD first="sum" second="i"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
