<XMLVM>
  <START/>
  <OUTPUT name="t" from="#1,#2" columns="#2"/> <!-- expect: t: 1 2 -->
  <OUTPUT name="t" from="#3,#4.5" columns="#2"/> <!-- expect: t: 3 4.5 -->
  <QUIT/>
</XMLVM>
