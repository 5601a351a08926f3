<!-- Folding must not treat adding or multiplying by zero as nothing. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#-0.0"/>
  <MOVE target="r1" source="#-3.0"/>
  <MOVE target="r2" source="#0.0"/>
  <MOVE target="r9" source="#0"/>
  <LABEL name="loop"/>
  <ADD target="r3" first="r0" second="#0.0"/>
  <ADD target="r4" first="r0" second="#0"/>
  <MUL target="r5" first="r1" second="#0"/>
  <SUB target="r6" first="#0.0" second="r2"/>
  <NEG source="r2" target="r7"/>
  <SUB target="r8" first="r0" second="#0.0"/>
  <ADD first="r9" second="#1"/>
  <CMP first="r9" second="#5000"/>
  <JLT to="loop"/>
  <SHOW from="r3-r8"/> <!-- expect: 0.0 0.0 -0.0 0.0 -0.0 -0.0 -->
  <QUIT/>
</XMLVM>
