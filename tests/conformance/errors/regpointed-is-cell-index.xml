<XMLVM>
  <START/>
  <MOVE target="r0" source="#m1"/>
  <STORE to="1" from="#1"/>
  <LOAD regpointed="r0" index="1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
