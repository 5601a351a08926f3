<XMLVM>
  <START/>
  <MOVE target="r0" source="#0"/>
  <PUT key="k" from="#1" takes="r0"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
