<XMLVM>
  <START/>
  <MOVE target="r0" source="#r1"/>
  <MOVE target="r1" source="#1"/>
  <LOAD register="r2" pointer="r0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
