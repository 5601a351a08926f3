<XMLVM>
  <START/>
  <LOCALCALL name="spawn"/>
  <JOIN/>
  <SHOW from="m0"/> <!-- expect: 1 -->
  <QUIT/>
  <LABEL name="spawn"/>
  <FORK name="one" to="m0"/>
  <RETURN/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
