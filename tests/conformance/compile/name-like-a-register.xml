<XMLVM>
  <REGISTERS names="a r3"/> <!-- error: compile -->
  <START/>
  <QUIT/>
</XMLVM>
