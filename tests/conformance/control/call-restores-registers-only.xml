<XMLVM>
  <START/>
  <MOVE target="r0" source="#1"/>
  <STORE to="1" from="#10"/>
  <STORE to="3" from="#30"/>
  <LOCALCALL name="f"><PARAM from="#11"/><PARAM to="r5" from="#5"/><PARAM type="double">12</PARAM></LOCALCALL>
  <SHOW from="r0-r1,r5,m1-m3"/> <!-- expect: 1 empty empty 10 empty 31 -->
  <QUIT/>
  <LABEL name="f"/>
  <MOVE target="r0" source="#2"/>
  <MOVE target="r1" source="#2"/>
  <STORE to="3" from="#31"/>
  <STORE to="2" from="#0"/>
  <RETURN/>
</XMLVM>
