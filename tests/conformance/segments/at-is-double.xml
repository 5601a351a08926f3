<XMLVM>
  <START/>
  <MOVE target="r0" source="#1.0"/>
  <PUT key="k" at="r0" from="#1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
