<XMLVM>
  <START/>
  <SHOW from="#-12, #+7, #007, #0xFF, #0xFFFFFFFFFFFFFFFF, #-9223372036854775808"/> <!-- expect: -12 7 7 255 -1 -9223372036854775808 -->
  <SHOW from="#2.5, #1e-3, #.5, #inf, #-inf, #NaN, #1e16, #1e-7, #-0.0"/> <!-- expect: 2.5 0.001 0.5 inf -inf NaN 1e16 1e-7 -0.0 -->
  <SHOW from="#m20, #r5"/> <!-- expect: m20 r5 -->
  <STORE to="0" type="double">3</STORE>
  <STORE to="1" type="string">007</STORE>
  <SHOW from="m0-m1"/> <!-- expect: 3.0 007 -->
  <QUIT/>
</XMLVM>
