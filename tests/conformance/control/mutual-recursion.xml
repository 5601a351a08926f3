<XMLVM>
  <START/>
  <MOVE target="r0" source="#10001"/>
  <LOCALCALL name="even" to="r1"/>
  <SHOW from="r0-r1"/> <!-- expect: 10001 0 -->
  <QUIT/>
  <LABEL name="even"/>
  <CMP first="r0" second="#0"/>
  <JEQ to="yes"/>
  <SUB first="r0" second="#1"/>
  <LOCALCALL name="odd" to="r1"/>
  <RETURN from="r1"/>
  <LABEL name="odd"/>
  <CMP first="r0" second="#0"/>
  <JEQ to="no"/>
  <SUB first="r0" second="#1"/>
  <LOCALCALL name="even" to="r1"/>
  <RETURN from="r1"/>
  <LABEL name="yes"/>
  <RETURN from="#1"/>
  <LABEL name="no"/>
  <RETURN from="#0"/>
</XMLVM>
