<XMLVM>
  <START/>
  <STORE to="5" from="#m10"/>
  <LOCALCALL name="f" to="m5[#1]"/>
  <SHOW from="m10,m20"/> <!-- expect: 1 empty -->
  <QUIT/>
  <LABEL name="f"/>
  <STORE to="5" from="#m20"/>
  <RETURN from="#1"/>
</XMLVM>
