<XMLVM>
  <START/>
  <SHOW format="{:{}}" from="#1, #10001"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
