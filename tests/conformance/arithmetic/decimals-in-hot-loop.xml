<XMLVM>
  <START/>
  <MOVE target="r0" source="#0"/>
  <MOVE target="r1" source="#0.0"/>
  <LABEL name="loop"/>
  <DIV first="r0" second="#8.0" target="r2"/>
  <ROUND source="r2" digits="#0"/>
  <SHORTEN source="r2"/>
  <ADD first="r1" second="r2"/>
  <ADD first="r0" second="#1"/>
  <PROGRESS done="r0" total="#20000"/>
  <CMP first="r0" second="#20000"/>
  <JLT to="loop"/>
  <SHOW register="r1"/> <!-- expect: 24998750.0 -->
  <QUIT/>
</XMLVM>
