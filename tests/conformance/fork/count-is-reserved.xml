<XMLVM>
  <START/>
  <FORK name="one" to="m5" count="m6"/>
  <LOAD register="r0" index="6"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
