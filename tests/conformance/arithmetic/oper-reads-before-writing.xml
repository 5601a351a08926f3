<!-- A fused operation must not read the register it has just written. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#3"/>
  <MOVE target="r1" source="#0"/>
  <MOVE target="r2" source="#0"/>
  <LABEL name="loop"/>
  <OPER target="r3" op1="r0" op2="r0" op3="r0" command="*+"/>
  <MOVE target="r4" source="r0"/>
  <OPER op1="r4" op2="#2" op3="r4" op4="r4" command="*+*"/>
  <ADD first="r2" second="r3"/>
  <ADD first="r2" second="r4"/>
  <MUL target="r5" first="r0" second="#2"/>
  <ADD target="r5" first="r5" second="r5"/>
  <ADD first="r2" second="r5"/>
  <ADD first="r1" second="#1"/>
  <CMP first="r1" second="#5000"/>
  <JLT to="loop"/>
  <SHOW from="r2-r5"/> <!-- expect: 255000 12 27 12 -->
  <QUIT/>
</XMLVM>
