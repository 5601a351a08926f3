<!-- Attribute names ignore case, so this one is repeated. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#1" Source="#2"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
