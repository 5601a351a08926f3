<XMLVM>
  <START/>
  <MOVE target="r0" source="#-9223372036854775808"/>
  <NEG source="r0"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
