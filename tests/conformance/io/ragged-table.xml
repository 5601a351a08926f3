<XMLVM>
  <START/>
  <!-- args: a=lib/ragged.csv -->
  <INPUT name="a" type="int" at="#m0" count="r0" columns="r1"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
