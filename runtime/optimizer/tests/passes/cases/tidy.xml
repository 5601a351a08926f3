<!-- Blocks that only jump to each other become one. -->
<XMLVM>
  <REGISTERS names="i sum"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="hot"/>
  <JMP to="on"/>
  <LABEL name="on"/>
  <ADD first="sum" second="i"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
