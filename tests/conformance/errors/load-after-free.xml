<XMLVM>
  <START/>
  <ALLOC pointer="r0" length="#4" type="int"/>
  <FREE pointer="r0"/>
  <LOAD register="r1" array="r0[#4]" at="#0"/> <!-- error: empty -->
  <QUIT/>
</XMLVM>
