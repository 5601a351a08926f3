<XMLVM>
  <START/>
  <COPY to="#1" from="#2"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
