<XMLVM>
  <START/>
  <DIV first="#4" second="#2" result="r0" target="r1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
