<!DOCTYPE XMLVM [<!ENTITY part SYSTEM "part.txt">]>
<XMLVM>
  <START/>
  <STORE to="0" type="string">&part;</STORE> <!-- error: compile --> <!-- says: external -->
  <QUIT/>
</XMLVM>
