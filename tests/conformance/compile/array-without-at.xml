<XMLVM>
  <START/>
  <LOAD register="r0" array="m0-m3"/> <!-- error: compile -->
  <!-- says: `at` -->
  <QUIT/>
</XMLVM>
