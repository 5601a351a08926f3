<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <ADD first="r0" second="#9223372036854775807" wrap="true"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
