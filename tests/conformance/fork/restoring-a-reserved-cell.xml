<!-- Errors in restoring are reported at the call. -->
<XMLVM>
  <START/>
  <LOCALCALL name="f"><PARAM from="#2"/></LOCALCALL> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="f"/>
  <FORK name="one" to="m1"/>
  <RETURN/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
