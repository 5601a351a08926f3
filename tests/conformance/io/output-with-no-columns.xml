<XMLVM>
  <START/>
  <MOVE target="r0" source="#0"/>
  <OUTPUT name="t" from="#1" columns="r0"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
