<!-- Division by a power of two is no plain shift. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#-3000"/>
  <MOVE target="r1" source="#0"/>
  <MOVE target="r2" source="#0"/>
  <LABEL name="loop"/>
  <DIV target="r3" first="r0" second="#4"/>
  <MOD target="r4" first="r0" second="#4"/>
  <ADD first="r1" second="r3"/>
  <ADD first="r2" second="r4"/>
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#0"/>
  <JLT to="loop"/>
  <SHOW from="r1-r2"/> <!-- expect: -1124250 -4500 -->
  <QUIT/>
</XMLVM>
