<!-- An empty attribute counts as absent. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#1"/>
  <ADD target="" first="r0" second="#1" wrap=""/>
  <SHOW text="" register="r0" from=""/> <!-- expect: 2 -->
  <QUIT/>
</XMLVM>
