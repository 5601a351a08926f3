<XMLVM>
  <START/>
  <MOVE target="r0" source="#2.0"/>
  <STORE to="0" offset="r0" from="#1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
