<XMLVM>
  <START/>
  <MOVE target="r0" source="#r255"/>
  <STORE to="1" from="#1"/>
  <LOAD regpointed="r0" index="1"/>
  <SHOW from="r255"/> <!-- expect: 1 -->
  <ADD first="r0" second="#1"/>
  <LOAD regpointed="r0" index="1"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
