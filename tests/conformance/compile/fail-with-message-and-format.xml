<XMLVM>
  <START/>
  <FAIL message="a" format="b"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
