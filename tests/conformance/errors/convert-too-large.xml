<XMLVM>
  <START/>
  <MOVE target="r0" source="#9223372036854775808.0"/>
  <CONV register="r0" to="int"/> <!-- error: overflow -->
  <QUIT/>
</XMLVM>
