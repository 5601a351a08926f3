<!-- All parameters are read before any is passed. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#1"/>
  <MOVE target="r1" source="#2.5"/>
  <LOCALCALL name="f" to="r2-r4"><PARAM to="r0" from="r1"/><PARAM to="r1" from="r0"/><PARAM from="r1" type="int"/></LOCALCALL>
  <SHOW from="r0-r4"/> <!-- expect: 1 2.5 2.5 1 2 -->
  <QUIT/>
  <LABEL name="f"/>
  <RETURN from="r0-r1,m1"/>
</XMLVM>
