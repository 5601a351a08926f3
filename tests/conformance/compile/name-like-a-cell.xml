<XMLVM>
  <REGISTERS names="M3"/> <!-- error: compile -->
  <START/>
  <QUIT/>
</XMLVM>
