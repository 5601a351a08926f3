<!-- The inner loop always makes two iterations. -->
<XMLVM>
  <REGISTERS names="i k sum"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="hot"/>
  <MOVE target="k" source="#0"/>
  <LABEL name="inner"/>
  <XOR first="sum" second="k"/>
  <ADD first="sum" second="i"/>
  <ADD first="k" second="#1"/>
  <CMP first="k" second="#2"/>
  <JLT to="inner"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
