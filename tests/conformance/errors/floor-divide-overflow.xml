<XMLVM>
  <START/>
  <FLOORDIV target="r0" first="#-9223372036854775808" second="#-1"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
