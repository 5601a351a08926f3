<!-- Placement is checked for syntax even with no cluster. -->
<XMLVM>
  <START/>
  <MIGRATE requires="Cores &gt;= ("/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
