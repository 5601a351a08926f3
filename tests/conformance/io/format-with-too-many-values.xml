<XMLVM>
  <START/>
  <MOVE target="r0" source="#2"/>
  <FILL to="m0-m1" value="#1"/>
  <SHOW format="{}" from="#m0[r0]"/> <!-- error: count -->
  <QUIT/>
</XMLVM>
