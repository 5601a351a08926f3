<XMLVM>
  <START/>
  <STORE to="m4294967293" from="#1"/>
  <ALLOC pointer="r0" length="#4" type="int"/> <!-- error: range -->
  <!-- says: m4294967293 -->
  <QUIT/>
</XMLVM>
