<XMLVM>
  <START/>
  <STORE to="0" type="int">1.5</STORE> <!-- error: compile -->
  <QUIT/>
</XMLVM>
