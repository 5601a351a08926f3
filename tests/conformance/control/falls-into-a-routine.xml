<!-- The same code returns from a call, and later ends the task. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#1"/>
  <LOCALCALL name="twice" to="r0"/>
  <LABEL name="twice"/>
  <MUL first="r0" second="#2"/>
  <RETURN from="r0"/> <!-- expect: 4 -->
</XMLVM>
