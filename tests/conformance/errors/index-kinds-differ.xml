<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <SUB first="r0" second="#r1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
