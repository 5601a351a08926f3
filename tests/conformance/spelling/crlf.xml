<!-- Lines are counted the same with CRLF. -->
<XMLVM>
  <START/>
  <FAIL message="here"/> <!-- error: fail -->
  <QUIT/>
</XMLVM>
