<XMLVM>
  <START/>
  <JMP to="nowhere"/> <!-- error: compile -->
  <MOVE target="r256" source="#1"/>
  <!-- says: all-errors-at-once.xml:4: -->
  <QUIT/>
</XMLVM>
