<XMLVM>
  <START/>
  <LABEL name="here"/>
  <LABEL name="here"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
