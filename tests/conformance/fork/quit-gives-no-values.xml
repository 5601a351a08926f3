<XMLVM>
  <START/>
  <STORE to="0" from="#1"/>
  <CALL name="deep" to="m0,r1" count="r2"/>
  <SHOW from="m0,r1-r2"/> <!-- expect: empty empty 0 -->
  <QUIT/>
  <LABEL name="deep"/>
  <LOCALCALL name="stop"/>
  <RETURN from="#1"/>
  <LABEL name="stop"/>
  <QUIT/>
</XMLVM>
