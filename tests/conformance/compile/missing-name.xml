<XMLVM>
  <START/>
  <LOCALCALL name=""/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
