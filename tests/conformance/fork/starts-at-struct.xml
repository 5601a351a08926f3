<XMLVM>
  <START/>
  <FORK to="m0"/>
  <JOIN/>
  <SHOW from="m0"/> <!-- expect: 5 -->
  <QUIT/>
  <STRUCT/>
  <RETURN from="#5"/>
</XMLVM>
