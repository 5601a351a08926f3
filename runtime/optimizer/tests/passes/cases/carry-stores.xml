<!-- Each iteration loads what the one before stored. -->
<XMLVM>
  <REGISTERS names="i x"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <FILL to="m100-m299" value="#3"/>
  <LABEL name="hot"/>
  <LOAD register="x" index="m100" offset="i"/>
  <XOR first="x" second="i"/>
  <STORE to="m101" offset="i" from="x"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <QUIT/>
</XMLVM>
