<XMLVM>
  <START/>
  <MOV target="r0" source="#1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
