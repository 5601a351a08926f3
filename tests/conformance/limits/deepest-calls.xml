<!-- Exactly a million calls may be open. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#1000000"/>
  <LOCALCALL name="down" to="r1"/>
  <SHOW from="r1"/> <!-- expect: 1000000 -->
  <QUIT/>
  <LABEL name="down"/>
  <SUB first="r0" second="#1"/>
  <CMP first="r0" second="#0"/>
  <JGR to="deeper"/>
  <RETURN from="#1"/>
  <LABEL name="deeper"/>
  <LOCALCALL name="down" to="r1"/>
  <ADD first="r1" second="#1"/>
  <RETURN from="r1"/>
</XMLVM>
