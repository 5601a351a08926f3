<XMLVM>
  <START/>
  <STORE to="4294967295" from="#1"/>
  <SHOW from="m4294967295"/> <!-- expect: 1 -->
  <MOVE target="r0" source="#m4294967295"/>
  <STORE topointed="r0" offset="#1" from="#1"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
