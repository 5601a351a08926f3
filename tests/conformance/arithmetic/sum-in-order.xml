<!-- Doubles are added in the order written, however the loop is run. -->
<XMLVM>
  <START/>
  <FILL to="m0-m4999" value="#1.0"/>
  <STORE to="2000" from="#1e17"/>
  <STORE to="4000" from="#-1e17"/>
  <MOVE target="r0" source="#0.0"/>
  <MOVE target="r1" source="#0"/>
  <LABEL name="loop"/>
  <LOAD register="r2" index="0" offset="r1"/>
  <ADD first="r0" second="r2"/>
  <ADD first="r1" second="#1"/>
  <CMP first="r1" second="#5000"/>
  <JLT to="loop"/>
  <SHOW from="r0"/> <!-- expect: 2999.0 -->
  <QUIT/>
</XMLVM>
