<!-- A range of no cells is never out of bounds and overlaps nothing. -->
<XMLVM>
  <START/>
  <SUB target="r0" first="#m0" second="#5"/>
  <FILL to="r0[#0]" value="#1"/>
  <ADD target="r0" first="#m0" second="#5000000000"/>
  <COPY to="r0[#0]" from="r0[#0]"/>
  <FORK name="one" to="m3"/>
  <FILL to="#m3[#0]" value="#1"/>
  <SHOW text="none" from="#m3[#0]"/> <!-- expect: none -->
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
