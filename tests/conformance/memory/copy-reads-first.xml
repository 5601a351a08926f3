<!-- Several ranges are read whole before any is written. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#1"/>
  <MOVE target="r1" source="#2"/>
  <STORE to="0" from="#3"/>
  <COPY to="r0, r1, m0, m1" from="r1, m0, r0, #4.5"/>
  <SHOW from="r0-r1,m0-m1"/> <!-- expect: 2 3 1 4.5 -->
  <QUIT/>
</XMLVM>
