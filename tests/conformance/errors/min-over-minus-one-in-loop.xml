<XMLVM>
  <START/>
  <MOVE target="r0" source="#-4000"/>
  <LABEL name="loop"/>
  <DIV target="r1" first="#-9223372036854775808" second="r0"/> <!-- error: overflow -->
  <ADD first="r0" second="#1"/>
  <JMP to="loop"/>
  <QUIT/>
</XMLVM>
