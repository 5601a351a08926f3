<XMLVM>
  <START/>
  <FLOORDIV target="r0" first="#1" second="#0"/> <!-- error: division -->
  <QUIT/>
</XMLVM>
