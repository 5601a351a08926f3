<XMLVM>
  <START/>
  <LOCALCALL name="f"/>
  <QUIT/>
  <LABEL name="f"/>
</XMLVM> <!-- error: no-quit -->
