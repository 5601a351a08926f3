<XMLVM>
  <START/>
  <LOCALCALL name="f"/> <!-- error: count -->
  <QUIT/>
  <LABEL name="f"/>
  <RETURN from="#1"/>
</XMLVM>
