<!DOCTYPE XMLVM [<!ATTLIST SHOW text CDATA "hi">]>
<XMLVM>
  <START/>
  <SHOW/> <!-- error: compile --> <!-- says: default -->
  <QUIT/>
</XMLVM>
