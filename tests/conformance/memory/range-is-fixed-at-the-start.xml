<!-- Overwriting a range's own pointer and length does not move it. -->
<XMLVM>
  <START/>
  <STORE to="0" from="#m0"/>
  <STORE to="1" from="#4"/>
  <FILL to="m0[m1]" value="#9"/>
  <SHOW from="m0-m4"/> <!-- expect: 9 9 9 9 empty -->
  <MOVE target="r0" source="#m10"/>
  <COPY to="r0,r0[#1]" from="#m20,#6"/>
  <SHOW from="r0,m10,m20"/> <!-- expect: m20 6 empty -->
  <QUIT/>
</XMLVM>
