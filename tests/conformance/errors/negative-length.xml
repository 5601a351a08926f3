<XMLVM>
  <START/>
  <MOVE target="r0" source="#-1"/>
  <FILL to="#m5[r0]" value="#1"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
