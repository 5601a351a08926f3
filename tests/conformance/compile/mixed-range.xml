<XMLVM>
  <START/>
  <SHOW from="r1-m5"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
