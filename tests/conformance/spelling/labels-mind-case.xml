<XMLVM>
  <START/>
  <JMP to="A"/>
  <LABEL name="a"/>
  <SHOW text="lower"/>
  <QUIT/>
  <LABEL name="A"/>
  <SHOW text="upper"/> <!-- expect: upper -->
  <QUIT/>
</XMLVM>
