<XMLVM> <!-- error: compile -->
  <QUIT/>
</XMLVM>
