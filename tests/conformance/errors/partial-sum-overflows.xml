<!-- The total fits, but a sum on the way does not. -->
<XMLVM>
  <START/>
  <FILL to="m0-m4999" value="#0"/>
  <STORE to="3000" from="#9223372036854775807"/>
  <STORE to="3001" from="#1"/>
  <STORE to="3002" from="#-5"/>
  <MOVE target="r0" source="#0"/>
  <MOVE target="r1" source="#0"/>
  <LABEL name="loop"/>
  <LOAD register="r2" index="0" offset="r1"/>
  <ADD first="r0" second="r2"/> <!-- error: overflow -->
  <ADD first="r1" second="#1"/>
  <CMP first="r1" second="#5000"/>
  <JLT to="loop"/>
  <QUIT/>
</XMLVM>
