<!-- An array may not cover the cell of a number. -->
<!-- args: a=lib/four.csv n=7 -->
<XMLVM>
  <START/>
  <INPUT name="n" type="int" to="m13"/>
  <INPUT name="a" type="int" at="#m10" count="r0"/> <!-- error: range -->
  <!-- says: overlaps the input `n` at m13 -->
  <QUIT/>
</XMLVM>
