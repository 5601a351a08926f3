<XMLVM>
  <START/>
  <MOVE target="r1" source="r0"/> <!-- error: empty -->
  <QUIT/>
</XMLVM>
