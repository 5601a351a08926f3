<!-- An instruction reads all its operands first, and the remainder lands after the quotient. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#17"/>
  <MOVE target="r1" source="#5"/>
  <DIV first="r0" second="r1" result="r1" rest="r0"/>
  <SHOW from="r0-r1"/> <!-- expect: 2 3 -->
  <DIV first="#17" second="#5" result="r2" rest="r2"/>
  <SHOW from="r2"/> <!-- expect: 2 -->
  <QUIT/>
</XMLVM>
