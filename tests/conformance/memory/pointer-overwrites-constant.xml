<!-- A cell that a loop reads as a constant changes under it. -->
<XMLVM>
  <START/>
  <STORE to="3000" from="#1"/>
  <MOVE target="r0" source="#m0"/>
  <MOVE target="r1" source="#0"/>
  <LABEL name="loop"/>
  <LOAD register="r2" index="3000"/>
  <ADD first="r1" second="r2"/>
  <STORE topointed="r0" from="#10"/>
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#m4000"/>
  <JLT to="loop"/>
  <SHOW from="r1"/> <!-- expect: 12991 -->
  <QUIT/>
</XMLVM>
