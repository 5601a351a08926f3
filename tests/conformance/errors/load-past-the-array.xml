<XMLVM>
  <START/>
  <ALLOC pointer="r0" length="#4" type="int"/>
  <LOAD register="r1" array="r0[#4]" at="#4"/> <!-- error: range -->
  <!-- says: position 4 -->
  <QUIT/>
</XMLVM>
