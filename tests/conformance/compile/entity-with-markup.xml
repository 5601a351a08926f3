<!DOCTYPE XMLVM [<!ENTITY stop "<QUIT/>">]>
<XMLVM>
  <START/>
  &stop; <!-- error: compile --> <!-- says: markup -->
  <QUIT/>
</XMLVM>
