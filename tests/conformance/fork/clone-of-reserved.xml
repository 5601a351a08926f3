<XMLVM>
  <START/>
  <FORK name="one" to="m5"/>
  <FORK name="one" to="m20" clone="m0-m9"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
