<XMLVM>
  <START/>
  <STORE to="0" type="index">5</STORE> <!-- error: compile -->
  <QUIT/>
</XMLVM>
