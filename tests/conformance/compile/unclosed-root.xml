<XMLVM> <!-- error: compile -->
  <START/>
  <QUIT/>
