<XMLVM>
  <START/>
  <MOVE target="r0" source="#m4294967294"/>
  <FILL to="r0[#2]" value="#1"/>
  <FILL to="r0[#3]" value="#1"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
