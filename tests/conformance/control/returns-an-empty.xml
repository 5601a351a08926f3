<XMLVM>
  <START/>
  <MOVE target="r0" source="#1"/>
  <LOCALCALL name="f" to="r0"/>
  <SHOW from="r0"/> <!-- expect: empty -->
  <QUIT/>
  <LABEL name="f"/>
  <RETURN from="r9"/>
</XMLVM>
