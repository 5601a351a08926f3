<XMLVM>
  <START/>
  <PUT key="k" takes="1" from="#1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
