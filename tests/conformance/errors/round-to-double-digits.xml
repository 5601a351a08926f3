<XMLVM>
  <START/>
  <ROUND source="#1.5" digits="#1.0" target="r0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
