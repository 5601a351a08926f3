<XMLVM>
  <START/>
  <MOVE target="r0" source="#-9223372036854775808"/>
  <SUB target="r1" first="#0" second="r0"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
