<XMLVM>
  <START/>
  <SHOW>hello</SHOW> <!-- error: compile -->
  <QUIT/>
</XMLVM>
