<XMLVM>
  <START/>
  <STORE to="0" type="int">0x10000000000000000</STORE> <!-- error: compile -->
  <QUIT/>
</XMLVM>
