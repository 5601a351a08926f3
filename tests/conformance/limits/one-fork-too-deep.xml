<XMLVM>
  <START/>
  <MOVE target="r0" source="#100001"/>
  <CALL name="down"/>
  <QUIT/>
  <LABEL name="down"/>
  <SUB first="r0" second="#1"/>
  <CMP first="r0" second="#0"/>
  <JEQ to="bottom"/>
  <CALL name="down"/> <!-- error: limit -->
  <LABEL name="bottom"/>
  <QUIT/>
</XMLVM>
