<XMLVM>
  <SHOW text="skipped"/>
  <STRUCT/>
  <SHOW text="here"/> <!-- expect: here -->
  <QUIT/>
</XMLVM>
