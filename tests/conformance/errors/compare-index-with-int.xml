<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <CMP first="r0" second="#1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
