<XMLVM>
  <START/>
  <PUT key="k" from="#1.5,m0,#m3" takes="#2"/>
  <TAKE key="k" to="r0-r2"/>
  <FILL to="m5-m7" value="#0"/>
  <TAKE key="k" to="m5-m7"/>
  <SHOW from="r0-r2,m5-m7"/> <!-- expect: 1.5 empty m3 1.5 empty m3 -->
  <QUIT/>
</XMLVM>
