<XMLVM>
  <START/>
  <LOAD register="r0" index="0" pointer="r1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
