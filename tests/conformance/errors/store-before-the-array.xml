<XMLVM>
  <START/>
  <FILL to="m0-m20" value="#0"/>
  <STORE array="m10-m13" at="#-1" from="#1"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
