<XMLVM>
  <START/>
  <FORK to="r0"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
