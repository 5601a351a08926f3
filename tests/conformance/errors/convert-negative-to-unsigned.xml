<XMLVM>
  <START/>
  <CONV register="#-1" to="uint64" target="r0"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
