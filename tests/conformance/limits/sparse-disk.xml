<!-- Memory follows the pages written, so wide empty ranges cost nothing. -->
<XMLVM>
  <START/>
  <STORE to="4000000000" from="#7"/>
  <CALL name="read" clone="m0-m4294967295" to="r0"/>
  <SHOW from="r0"/> <!-- expect: 7 -->
  <QUIT/>
  <LABEL name="read"/>
  <RETURN from="m4000000000"/>
</XMLVM>
