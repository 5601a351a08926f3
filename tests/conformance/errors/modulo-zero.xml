<XMLVM>
  <START/>
  <MOVE target="r0" source="#0"/>
  <MOD target="r1" first="#5" second="r0"/> <!-- error: division -->
  <QUIT/>
</XMLVM>
