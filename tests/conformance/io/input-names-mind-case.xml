<XMLVM>
  <START/>
  <!-- args: N=2 -->
  <INPUT name="n" type="int" to="r0" default="1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
