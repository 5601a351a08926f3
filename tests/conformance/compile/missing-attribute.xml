<XMLVM>
  <START/>
  <ADD first="r0"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
