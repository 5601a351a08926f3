<!-- The load gets the stored value, the equal product is shared, and the flag becomes a test. -->
<XMLVM>
  <REGISTERS names="i sum x y"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="hot"/>
  <MUL target="x" first="i" second="i"/>
  <STORE to="m100" offset="i" from="x"/>
  <LOAD register="x" index="m100" offset="i"/>
  <MUL target="y" first="i" second="i"/>
  <ADD target="sum" first="x" second="y"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <RETURN from="sum"/>
</XMLVM>
