<XMLVM>
  <START/>
  <FORK name="one" to="m1"/>
  <LOCALCALL name="one" to="r0"><PARAM from="#2"/></LOCALCALL> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
