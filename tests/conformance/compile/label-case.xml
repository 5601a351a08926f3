<XMLVM>
  <START/>
  <LABEL name="here"/>
  <JMP to="Here"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
