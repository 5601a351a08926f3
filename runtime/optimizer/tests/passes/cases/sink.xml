<!-- The next `x` is computed only after the last use of the old one. -->
<XMLVM>
  <REGISTERS names="i sum x y"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <MOVE target="x" source="#1"/>
  <LABEL name="hot"/>
  <CMP first="sum" second="#-1"/>
  <JEQ to="done"/>
  <MUL target="y" first="x" second="#3" wrap="true"/>
  <XOR first="sum" second="x"/>
  <MOVE target="x" source="y"/>
  <JMP to="hot"/>
  <LABEL name="done"/>
  <RETURN from="sum"/>
</XMLVM>
