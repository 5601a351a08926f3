<XMLVM>
  <START/>
  <ALLOC pointer="r0" length="#4" type="int"/>
  <FREE pointer="r0"/>
  <FREE pointer="r0"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
