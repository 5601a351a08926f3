<XMLVM>
  <START/>
  <MOVE target="r0" source="#3037000500"/>
  <MUL first="r0" second="r0"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
