<!-- The next counter is needed only for an address and for the jump back. -->
<XMLVM>
  <REGISTERS names="i sum"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <FILL to="m100-m299" value="#3"/>
  <LABEL name="hot"/>
  <CMP first="i" second="#100"/>
  <JNLT to="done"/>
  <ADD first="i" second="#1"/>
  <LOAD register="sum" index="m100" offset="i"/>
  <JMP to="hot"/>
  <LABEL name="done"/>
  <RETURN from="sum"/>
</XMLVM>
