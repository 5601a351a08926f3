<XMLVM>
  <START/>
  <CALL name="put"/>
  <TAKE key="k" to="r0"/>
  <SHOW from="r0"/> <!-- expect: 1 -->
  <QUIT/>
  <LABEL name="put"/>
  <PUT key="k" from="#1"/>
  <QUIT/>
</XMLVM>
