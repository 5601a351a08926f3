<XMLVM>
  <START/>
  <STORE to="1" from="#10"/>
  <LOCALCALL name="f" to="m1,r0"><PARAM from="#11"/></LOCALCALL>
  <SHOW from="m1,r0"/> <!-- expect: 12 11 -->
  <QUIT/>
  <LABEL name="f"/>
  <RETURN from="#12,m1"/>
</XMLVM>
