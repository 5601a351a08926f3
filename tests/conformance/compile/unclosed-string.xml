<XMLVM>
  <START/>
  <SHOW from="#'a, r0"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
