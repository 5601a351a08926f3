<XMLVM>
  <START/>
  <CALL name="f"/>
  <QUIT/>
  <LABEL name="f"/>
  <OUTPUT name="t" from="#1"/> <!-- error: io -->
  <QUIT/>
</XMLVM>
