<XMLVM>
  <START/>
  <MOVE target="r0" source="#2.0"/>
  <SEED value="r0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
