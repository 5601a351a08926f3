<XMLVM escapes="true">
  <START/>
  <SHOW text="\u{D800}"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
