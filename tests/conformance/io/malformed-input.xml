<XMLVM>
  <START/>
  <!-- args: n=2.5 -->
  <SHOW text="never shown"/>
  <INPUT name="n" type="int" to="r0"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
