<XMLVM>
  <START/>
  <ALLOC pointer="r0" length="#4" type="int"/>
  <ADD first="r0" second="#1"/>
  <FREE pointer="r0"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
