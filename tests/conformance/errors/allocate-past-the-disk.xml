<XMLVM>
  <START/>
  <ALLOC pointer="r0" length="#3000000000" type="bool"/>
  <ALLOC pointer="r1" length="#3000000000" type="bool"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
