<XMLVM>
  <START/>
  <OUTPUT name="a" from="#1, #2" shape="#1, #2"/> <!-- expect: a: 1 2 -->
  <OUTPUT name="a" from="#1, #2" shape="#2, #1"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
