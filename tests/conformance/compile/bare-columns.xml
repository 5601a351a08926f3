<XMLVM>
  <START/>
  <OUTPUT name="t" from="#1" columns="1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
