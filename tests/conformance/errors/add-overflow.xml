<XMLVM>
  <START/>
  <MOVE target="r0" source="#9223372036854775807"/>
  <ADD first="r0" second="#1" wrap="false"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
