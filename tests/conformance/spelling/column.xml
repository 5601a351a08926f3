<!-- Columns count characters, not bytes. -->
<XMLVM>
  <START/>
  <LABEL name="é"/><FAIL message="here"/> <!-- error: fail --> <!-- says: column.xml:4:20 -->
  <QUIT/>
</XMLVM>
