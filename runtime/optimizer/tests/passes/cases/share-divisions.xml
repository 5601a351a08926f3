<!-- The remainder is worked out from the quotient. -->
<XMLVM>
  <REGISTERS names="i sum x y"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="hot"/>
  <ADD target="y" first="i" second="#7"/>
  <DIV target="x" rest="y" first="#1000" second="y"/>
  <ADD target="sum" first="x" second="y"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
