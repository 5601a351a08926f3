<!-- A child has its parent's registers, the cloned cells, its parameters and nothing else. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#1"/>
  <FILL to="m1-m6" value="#2"/>
  <CMP first="#1" second="#1"/>
  <LOCALCALL name="spawn"/>
  <QUIT/>
  <LABEL name="spawn"/>
  <CALL name="child" clone="m1-m2,m5" to="r9"><PARAM from="#7"/><PARAM to="r1" from="#8"/></CALL>
  <SHOW from="r0-r1,r9"/> <!-- expect: 1 8 7 2 empty empty 2 empty --> <!-- expect: 1 empty 3 -->
  <RETURN/>
  <LABEL name="child"/>
  <JEQ to="wrong"/>
  <SHOW from="r0-r1,m1-m6"/>
  <MOVE target="r0" source="#3"/>
  <RETURN from="r0"/>
  <LABEL name="wrong"/>
  <FAIL message="the flag was inherited"/>
</XMLVM>
