<XMLVM>
  <START/>
  <CMP first="#9007199254740993" second="#9007199254740992.0"/>
  <JNEQ to="wrong"/>
  <CMP first="#9007199254740993" second="#9007199254740992"/>
  <JNGR to="wrong"/>
  <CMP first="#0.0" second="#-0.0"/>
  <JNEQ to="wrong"/>
  <CMP first="#-9223372036854775808" second="#9223372036854775807"/>
  <JNLT to="wrong"/>
  <CMP first="#r2" second="#r10"/>
  <JNLT to="wrong"/>
  <STORE to="0" type="string">a</STORE>
  <STORE to="1" type="string">b</STORE>
  <STORE to="2" type="string">a</STORE>
  <COPY to="r0-r2" from="m0-m2"/>
  <CMP first="r0" second="r2"/>
  <JNEQ to="wrong"/>
  <CMP first="r0" second="r1"/>
  <JEQ to="wrong"/>
  <JLT to="wrong"/>
  <JGR to="wrong"/>
  <SHOW text="right"/> <!-- expect: right -->
  <QUIT/>
  <LABEL name="wrong"/>
  <FAIL message="a comparison went the wrong way"/>
</XMLVM>
