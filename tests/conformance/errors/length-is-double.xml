<XMLVM>
  <START/>
  <MOVE target="r0" source="#2.0"/>
  <FILL to="#m5[r0]" value="#1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
