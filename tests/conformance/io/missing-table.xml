<XMLVM>
  <START/>
  <!-- args: a=lib/absent.csv -->
  <INPUT name="a" type="int" at="#m0" count="r0"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
