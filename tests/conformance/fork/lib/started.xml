<XMLVM>
  <RETURN from="#5"/>
  <START/>
  <RETURN from="#6"/>
</XMLVM>
