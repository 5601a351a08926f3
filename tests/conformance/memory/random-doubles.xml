<XMLVM>
  <START/>
  <RANDOM to="m0-m1" mul="10"/>
  <SHOW from="m0-m1"/> <!-- expect: 3.245752680314067 3.8223929651167343 -->
  <RANDOM to="m0-m1" type="int"/>
  <SHOW from="m0-m1"/> <!-- expect: 0 0 -->
  <QUIT/>
</XMLVM>
