<!-- Each step is checked, although the last result would fit. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#9223372036854775807"/>
  <OPER op1="r0" op2="#1" op3="#2" command="+-"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
