<!-- A load whose result is never read still fails. -->
<XMLVM>
  <START/>
  <FILL to="m0-m2999" value="#1"/>
  <MOVE target="r0" source="#0"/>
  <LABEL name="loop"/>
  <LOAD register="r1" index="0" offset="r0"/> <!-- error: empty -->
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#5000"/>
  <JLT to="loop"/>
  <QUIT/>
</XMLVM>
