<XMLVM>
  <REGISTERS names="2x"/> <!-- error: compile -->
  <START/>
  <QUIT/>
</XMLVM>
