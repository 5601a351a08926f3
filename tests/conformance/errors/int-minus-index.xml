<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <SUB target="r1" first="#5" second="r0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
