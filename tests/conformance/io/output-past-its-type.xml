<XMLVM>
  <START/>
  <OUTPUT name="a" from="#1, #256" type="uint8"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
