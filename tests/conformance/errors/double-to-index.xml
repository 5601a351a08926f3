<XMLVM>
  <START/>
  <MOVE target="r0" source="#1.0"/>
  <CONV register="r0" to="index"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
