<XMLVM>
  <START/>
  <SHOW register="r0" from="r1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
