<XMLVM>
  <START/>
  <SHOW><PARAM from="#1"/></SHOW> <!-- error: compile -->
  <QUIT/>
</XMLVM>
