<!-- Errors in parameters are reported at the call. -->
<XMLVM>
  <START/>
  <LOCALCALL name="f"> <!-- error: empty -->
  <PARAM from="r0"/>
  </LOCALCALL>
  <QUIT/>
  <LABEL name="f"/>
  <RETURN/>
</XMLVM>
