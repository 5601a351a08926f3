<!-- Every iteration sees what the last one stored in the same cell. -->
<XMLVM>
  <START/>
  <FILL to="m0-m2" value="#0"/>
  <MOVE target="r0" source="#0"/>
  <LABEL name="loop"/>
  <MOD target="r1" first="r0" second="#3"/>
  <LOAD register="r2" index="0" offset="r1"/>
  <ADD first="r2" second="#1"/>
  <STORE to="0" offset="r1" from="r2"/>
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#5000"/>
  <JLT to="loop"/>
  <SHOW from="m0-m2"/> <!-- expect: 1667 1667 1666 -->
  <QUIT/>
</XMLVM>
