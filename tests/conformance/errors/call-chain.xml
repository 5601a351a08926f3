<!-- The calls and forks that led to the error follow it. -->
<XMLVM>
  <START/>
  <CALL name="child"/>
  <QUIT/>
  <LABEL name="child"/>
  <LOCALCALL name="inner"/>
  <QUIT/>
  <LABEL name="inner"/>
  <FAIL message="deep"/> <!-- error: fail -->
  <!-- says: call-chain.xml:7:3 -->
  <!-- says: call-chain.xml:4:3 -->
</XMLVM>
