<XMLVM>
  <START/>
  <FORK name="one" to="m0"/>
  <PUT key="k" from="#1"/>
  <TAKE key="k" to="m0"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
