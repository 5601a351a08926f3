<XMLVM>
  <START/>
  <ALLOC pointer="r0" length="#4" type="int"/>
  <LOAD register="r1" array="r0[#4]" at="#1.0"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
