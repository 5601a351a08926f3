<XMLVM>
  <START/>
  <MOVE target="r0" source="#2"/>
  <ELEV first="r0" second="#63"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
