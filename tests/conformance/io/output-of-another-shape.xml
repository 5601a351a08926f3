<XMLVM>
  <START/>
  <OUTPUT name="a" from="#1, #2, #3" shape="#2, #2"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
