<!-- Cells stay reserved until the join, however early the child ends. -->
<XMLVM>
  <START/>
  <FORK name="one" to="m5"/>
  <CALL name="one" to="r0"/>
  <STORE to="5" from="#2"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
