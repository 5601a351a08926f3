<!-- Without a target the result replaces the first operand. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#7"/>
  <MOVE target="r1" source="#2"/>
  <SUB first="r0" second="r1"/>
  <ELEV first="r0" second="r1"/>
  <MOD first="r0" second="#7"/>
  <NEG source="r0"/>
  <MIN first="r0" second="r1"/>
  <SHOW from="r0-r1"/> <!-- expect: -4 2 -->
  <DIV first="r0" second="#3" rest="r2"/>
  <SHOW from="r0,r2"/> <!-- expect: -1 -1 -->
  <QUIT/>
</XMLVM>
