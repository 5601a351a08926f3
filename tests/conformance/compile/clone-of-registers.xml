<XMLVM>
  <START/>
  <FORK clone="r0-r3"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
