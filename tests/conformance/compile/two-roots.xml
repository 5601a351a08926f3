<XMLVM>
  <START/>
  <QUIT/>
</XMLVM>
<XMLVM/> <!-- error: compile -->
