<XMLVM>
  <START/>
  <FORK name="one" to="m5"/>
  <SHOW from="m0-m9"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
