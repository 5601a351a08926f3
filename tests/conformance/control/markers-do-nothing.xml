<XMLVM>
  <LABEL name="again"/>
  <SHOW text="top"/>
  <QUIT/>
  <START/>
  <STRUCT/>
  <LABEL name="unused"/>
  <SHOW text="start"/> <!-- expect: start --> <!-- expect: top -->
  <JMP to="again"/>
</XMLVM>
