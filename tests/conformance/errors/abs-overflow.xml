<XMLVM>
  <START/>
  <MOVE target="r0" source="#-9223372036854775808"/>
  <ABS source="r0"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
