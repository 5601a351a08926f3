<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <ADD first="r0" second="r0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
