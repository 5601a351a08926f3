<XMLVM>
  <START/>
  <RANDOM to="r0" type="int" mul="9223372036854775807"/>
  <SHOW from="r0"/> <!-- expect: 2993678451015520751 -->
  <QUIT/>
</XMLVM>
