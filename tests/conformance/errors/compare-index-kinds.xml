<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <CMP first="r0" second="#r1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
