<XMLVM>
  <START/>
  <FILL to="m0" value="1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
