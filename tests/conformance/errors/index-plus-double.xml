<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <ADD first="r0" second="#1.0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
