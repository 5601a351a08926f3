<XMLVM>
  <START/>
  <START/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
