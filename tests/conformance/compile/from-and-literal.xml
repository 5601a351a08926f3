<XMLVM>
  <START/>
  <STORE to="0" from="#1" type="int">2</STORE> <!-- error: compile -->
  <QUIT/>
</XMLVM>
