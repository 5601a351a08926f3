<!-- A main task that spins through joins lets an earlier fork run. -->
<XMLVM>
  <START/>
  <FORK name="waiter"/>
  <MOVE target="r0" source="#0"/>
  <LABEL name="loop"/>
  <CALL name="idle"/>
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#2000"/>
  <JLT to="loop"/>
  <PUT key="go" from="r0"/>
  <JOIN/> <!-- expect: 2000 -->
  <LABEL name="idle"/>
  <QUIT/>
  <LABEL name="waiter"/>
  <TAKE key="go" to="r1"/>
  <SHOW from="r1"/>
  <QUIT/>
</XMLVM>
