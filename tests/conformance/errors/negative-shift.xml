<XMLVM>
  <START/>
  <MOVE target="r0" source="#-1"/>
  <SAR target="r1" first="#5" second="r0"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
