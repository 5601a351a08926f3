<XMLVM>
  <START/>
  <STRUCT/>
  <STRUCT/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
