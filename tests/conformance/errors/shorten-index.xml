<XMLVM>
  <START/>
  <SHORTEN source="#m1" target="r0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
