<XMLVM>
  <START/>
  <LOAD register="r0" array="m0-m3" at="#0" offset="#1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
