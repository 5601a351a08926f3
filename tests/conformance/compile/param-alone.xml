<XMLVM>
  <START/>
  <PARAM from="#1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
