<XMLVM>
  <START/>
  <STORE to="0" from="#1"/>
  <PUT key="k" from="m0"/>
  <STORE to="0" from="#2"/>
  <TAKE key="k" to="r0"/>
  <SHOW from="r0"/> <!-- expect: 1 -->
  <QUIT/>
</XMLVM>
