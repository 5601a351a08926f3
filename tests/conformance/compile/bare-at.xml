<XMLVM>
  <START/>
  <PUT key="k" at="1" from="#1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
