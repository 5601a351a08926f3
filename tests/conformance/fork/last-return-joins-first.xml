<XMLVM>
  <START/>
  <FORK name="one" to="m0"/>
  <RETURN from="m0"/> <!-- expect: 1 -->
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
