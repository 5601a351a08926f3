<XMLVM>
  <START/>
  <MOVE target="r0" source="#m0"/>
  <LABEL name="loop"/>
  <FORK name="own" to="r0[#1]"/>
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#m20000"/>
  <JLT to="loop"/>
  <JOIN/>
  <SHOW from="m0,m12345,m19999"/> <!-- expect: m0 m12345 m19999 -->
  <QUIT/>
  <LABEL name="own"/>
  <RETURN from="r0"/>
</XMLVM>
