<XMLVM>
  <START/>
  <LOCALCALL name="here" file="../control/lib/counter.xml"/> <!-- error: compile -->
  <LABEL name="here"/>
  <QUIT/>
</XMLVM>
