<XMLVM>
  <START/>
  <MOVE target="r0" source="#-2.7"/>
  <STORE to="0" from="r0" type="int"/>
  <STORE to="1" from="#3" type="double"/>
  <STORE to="2" from="#3" type="index"/>
  <SHOW from="m0-m2,r0"/> <!-- expect: -2 3.0 m3 -2.7 -->
  <QUIT/>
</XMLVM>
