<XMLVM>
  <START/>
  <SHOW format="{:10001d}" register="#1"/> <!-- error: compile -->
  <!-- says: at most 10000 -->
  <QUIT/>
</XMLVM>
