<!-- Keys mind their case, and a longer list of ints is another name. -->
<XMLVM>
  <START/>
  <PUT key="k" from="#1"/>
  <PUT key="K" from="#2"/>
  <PUT key="k" at="#0" from="#3"/>
  <PUT key="k" at="#0,#0" from="#4"/>
  <TAKE key="k" at="#0,#0" to="r3"/>
  <TAKE key="k" at="#0" to="r2"/>
  <TAKE key="K" to="r1"/>
  <TAKE key="k" to="r0"/>
  <SHOW from="r0-r3"/> <!-- expect: 1 2 3 4 -->
  <QUIT/>
</XMLVM>
