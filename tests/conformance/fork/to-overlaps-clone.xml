<XMLVM>
  <START/>
  <FILL to="m0-m1" value="#4"/>
  <FORK name="swap" clone="m0-m1" to="m0-m1"/>
  <JOIN topointed="m1"/>
  <SHOW from="m0-m1"/> <!-- expect: 5 4 -->
  <QUIT/>
  <LABEL name="swap"/>
  <RETURN from="#5,m0"/>
</XMLVM>
