<XMLVM>
  <START/>
  <STORE to="0" topointed="r0" from="#1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
