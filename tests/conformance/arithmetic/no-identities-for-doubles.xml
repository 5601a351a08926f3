<XMLVM>
  <START/>
  <MOVE target="r0" source="#inf"/>
  <MOVE target="r1" source="#NaN"/>
  <MOVE target="r2" source="#0.1"/>
  <MOVE target="r9" source="#0"/>
  <LABEL name="loop"/>
  <SUB target="r3" first="r0" second="r0"/>
  <MUL target="r4" first="r1" second="#0"/>
  <DIV target="r5" first="r0" second="r0"/>
  <ADD target="r6" first="r2" second="#0.2"/>
  <ADD first="r6" second="#0.3"/>
  <DIV target="r7" first="#0.3" second="#10.0"/>
  <DIV target="r8" first="#5.0" second="#3.0"/>
  <ADD first="r9" second="#1"/>
  <CMP first="r9" second="#5000"/>
  <JLT to="loop"/>
  <SHOW from="r3-r8"/> <!-- expect: NaN NaN NaN 0.6000000000000001 0.03 1.6666666666666667 -->
  <QUIT/>
</XMLVM>
