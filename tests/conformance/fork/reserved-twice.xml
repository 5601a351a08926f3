<XMLVM>
  <START/>
  <FORK name="one" to="m5"/>
  <FORK name="one" to="m5"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
