<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <OUTPUT name="t" from="r0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
