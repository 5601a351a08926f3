<XMLVM>
  <START/>
  <SHOW format="{:d}" register="#1.5"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
