<XMLVM>
  <START/>
  <MOVE target="r0" source="#2"/>
  <OUTPUT name="t" from="#1,#2,#3" columns="r0"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
