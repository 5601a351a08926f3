<XMLVM>
  <START/>
  <CMPU first="#1.5" second="#2"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
