<XMLVM>
  <START/>
  <FORK name="say"><PARAM to="r0" from="#1"/></FORK>
  <CALL name="say"><PARAM to="r0" from="#2"/></CALL> <!-- expect: 2 -->
  <SHOW text="between"/> <!-- expect: between -->
  <JOIN/> <!-- expect: 1 -->
  <QUIT/>
  <LABEL name="say"/>
  <SHOW from="r0"/>
  <QUIT/>
</XMLVM>
