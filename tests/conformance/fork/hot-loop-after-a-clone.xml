<!-- Stores in a running loop must not reach the child's copy of a shared page. -->
<XMLVM>
  <START/>
  <FILL to="m0-m4095" value="#1"/>
  <MOVE target="r1" source="#0"/>
  <LABEL name="round"/>
  <ADD first="r1" second="#1"/>
  <MOVE target="r0" source="#0"/>
  <LABEL name="loop"/>
  <STORE to="0" offset="r0" from="r1"/>
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#4096"/>
  <JLT to="loop"/>
  <FORK name="peek" clone="m0-m4095"/>
  <CMP first="r1" second="#3"/>
  <JLT to="round"/>
  <PUT key="go" from="#0" takes="all"/>
  <JOIN/> <!-- expect: 1 1 --> <!-- expect: 2 2 --> <!-- expect: 3 3 -->
  <QUIT/>
  <LABEL name="peek"/>
  <TAKE key="go" to="r0"/>
  <SHOW from="m0,m3000"/>
  <QUIT/>
</XMLVM>
