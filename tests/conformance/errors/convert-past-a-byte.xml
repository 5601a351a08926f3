<XMLVM>
  <START/>
  <CONV register="#256" to="uint8" target="r0"/> <!-- error: overflow -->
  <!-- says: uint8 -->
  <QUIT/>
</XMLVM>
