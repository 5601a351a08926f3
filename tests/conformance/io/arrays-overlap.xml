<!-- An array may not start within another. -->
<!-- args: a=lib/four.csv b=lib/four.csv -->
<XMLVM>
  <START/>
  <INPUT name="a" type="int" at="#m10" count="r0"/>
  <INPUT name="b" type="double" at="#m13" count="r1"/> <!-- error: range -->
  <!-- says: `b` at m13-m16 overlaps the input `a` at m10-m13 -->
  <QUIT/>
</XMLVM>
