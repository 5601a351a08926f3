<!-- Errors in writing results are reported at the call. -->
<XMLVM>
  <START/>
  <LOCALCALL name="f" to="m7"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="f"/>
  <FORK name="one" to="m7"/>
  <RETURN from="#2"/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
