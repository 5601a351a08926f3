<XMLVM>
  <START/>
  <SHOW format="{:.{}f}" from="#1.0, #-1"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
