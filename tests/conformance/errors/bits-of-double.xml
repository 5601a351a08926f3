<XMLVM>
  <START/>
  <MOVE target="r0" source="#1.0"/>
  <AND first="r0" second="#1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
