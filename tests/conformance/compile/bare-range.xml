<XMLVM>
  <START/>
  <SHOW from="5"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
