<XMLVM>
  <START/>
  <FILL to="m0-m4999" value="#0"/>
  <FORK name="one" to="m3000"/>
  <MOVE target="r0" source="#0"/>
  <LABEL name="loop"/>
  <STORE to="0" offset="r0" from="r0"/> <!-- error: reserved -->
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#5000"/>
  <JLT to="loop"/>
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
