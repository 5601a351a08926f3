<XMLVM>
  <START/>
  <SHOW format="{:{}}" from="#1, #2.0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
