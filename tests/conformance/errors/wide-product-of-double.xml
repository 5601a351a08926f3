<XMLVM>
  <START/>
  <MULHI target="r0" first="#1.5" second="#2"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
