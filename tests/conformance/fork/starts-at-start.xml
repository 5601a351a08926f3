<!-- With no STRUCT, a fork that gives no name starts at START. -->
<XMLVM>
  <START/>
  <CALL file="lib/started.xml" to="r0"/>
  <SHOW from="r0"/> <!-- expect: 6 -->
  <QUIT/>
</XMLVM>
