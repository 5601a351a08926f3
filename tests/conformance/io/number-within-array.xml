<!-- A number may not go into the cells of an array. -->
<!-- args: a=lib/four.csv -->
<XMLVM>
  <START/>
  <INPUT name="a" type="int" at="#m10" count="r0"/>
  <INPUT name="n" type="int" to="m12" default="7"/> <!-- error: range -->
  <!-- says: `n` at m12 overlaps the input `a` -->
  <QUIT/>
</XMLVM>
