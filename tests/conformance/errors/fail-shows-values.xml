<XMLVM>
  <START/>
  <MOVE target="r0" source="#4"/>
  <SHOW text="before"/> <!-- expect: before -->
  <!-- says: too many 4 2.5 -->
  <FAIL message="too many" from="r0,#2.5"/> <!-- error: fail -->
  <QUIT/>
</XMLVM>
