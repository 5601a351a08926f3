<XMLVM>
  <REGISTERS names="total"/>
  <START/>
  <MOVE target="totl" source="#1"/> <!-- error: compile -->
  <!-- says: total -->
  <QUIT/>
</XMLVM>
