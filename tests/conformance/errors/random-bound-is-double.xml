<XMLVM>
  <START/>
  <MOVE target="r0" source="#2.0"/>
  <RANDOM to="m0" type="int" mul="r0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
