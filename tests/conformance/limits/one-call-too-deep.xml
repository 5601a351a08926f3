<XMLVM>
  <START/>
  <MOVE target="r0" source="#1000001"/>
  <LOCALCALL name="down"/>
  <QUIT/>
  <LABEL name="down"/>
  <SUB first="r0" second="#1"/>
  <CMP first="r0" second="#0"/>
  <JEQ to="bottom"/>
  <LOCALCALL name="down"/> <!-- error: limit -->
  <LABEL name="bottom"/>
  <RETURN/>
</XMLVM>
