<XMLVM>
  <START/>
  <STORE to="0" type="i4">5000000000</STORE>
  <STORE to="1" type="i8">1</STORE>
  <STORE to="2" type="long">2</STORE>
  <STORE to="3" type="Integer">3</STORE>
  <STORE to="4" type="FLOAT">0.1</STORE>
  <SHOW from="m0-m4"/> <!-- expect: 5000000000 1 2 3 0.1 -->
  <QUIT/>
</XMLVM>
