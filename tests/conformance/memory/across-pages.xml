<XMLVM>
  <START/>
  <FILL to="m1000-m5000" value="#1"/>
  <FILL to="m2047-m2048" value="#2.0"/>
  <COPY to="m1001-m5001" from="m1000-m5000"/>
  <SHOW from="m2047-m2050,m5001-m5002"/> <!-- expect: 1 2.0 2.0 1 1 empty -->
  <COPY to="m0-m4001" from="m1025-m5026"/>
  <SHOW from="m1022-m1025,m3976-m3977"/> <!-- expect: 1 2.0 2.0 1 1 empty -->
  <QUIT/>
</XMLVM>
