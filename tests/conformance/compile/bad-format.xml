<XMLVM>
  <START/>
  <SHOW format="{:.3q}" register="#1.5"/> <!-- error: compile -->
  <!-- says: is not a field -->
  <QUIT/>
</XMLVM>
