<XMLVM>
  <START/>
  <FORK to="m0" count="r0"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
