<!-- The inlined routine's exits need not list what its caller's state holds. -->
<XMLVM>
  <REGISTERS names="i sum x"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="hot"/>
  <LOCALCALL name="twice" to="x"/>
  <ADD first="sum" second="x"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
  <LABEL name="twice"/>
  <ADD target="x" first="i" second="i"/>
  <RETURN from="x"/>
</XMLVM>
