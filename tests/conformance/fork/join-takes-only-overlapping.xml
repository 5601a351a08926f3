<XMLVM>
  <START/>
  <FORK name="say" to="m0-m1"><PARAM to="r0" from="#1"/></FORK>
  <FORK name="say" to="m2-m3"><PARAM to="r0" from="#2"/></FORK>
  <FORK name="say" to="m4-m5"><PARAM to="r0" from="#3"/></FORK>
  <JOIN to="m9"/>
  <JOIN to="m3-m4"/> <!-- expect: 2 --> <!-- expect: 3 -->
  <SHOW from="m2-m5"/> <!-- expect: 2 2 3 3 -->
  <QUIT/> <!-- expect: 1 -->
  <LABEL name="say"/>
  <SHOW from="r0"/>
  <RETURN from="r0,r0"/>
</XMLVM>
