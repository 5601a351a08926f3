<XMLVM>
  <START/>
  <LOAD register="r0" regpointed="r1" index="0"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
