<XMLVM>
  <START/>
  <FORK id="N00" ip="N00"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
