<XMLVM>
  <START/>
  <STORE to="0" type="real">5</STORE> <!-- error: compile -->
  <QUIT/>
</XMLVM>
