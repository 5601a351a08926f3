<!DOCTYPE XMLVM [<!ENTITY a "&b;"><!ENTITY b "&a;">]>
<XMLVM>
  <START/>
  <SHOW text="&a;"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
