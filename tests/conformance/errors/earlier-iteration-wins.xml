<!-- The later instruction fails first, since it does so in an earlier iteration. -->
<XMLVM>
  <START/>
  <FILL to="m0-m4999" value="#1"/>
  <STORE to="3001" from="#9223372036854775807"/>
  <MOVE target="r0" source="#0"/>
  <LABEL name="loop"/>
  <LOAD register="r1" index="0" offset="r0"/>
  <ADD first="r1" second="#1"/>
  <SUB target="r2" first="r0" second="#3000"/>
  <DIV target="r3" first="r1" second="r2"/> <!-- error: division -->
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#5000"/>
  <JLT to="loop"/>
  <QUIT/>
</XMLVM>
