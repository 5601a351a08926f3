<XMLVM>
  <START/>
  <ALLOC pointer="r0" length="#-1" type="int"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
