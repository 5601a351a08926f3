<!-- An array may not reach into another, wherever its address comes from. -->
<!-- args: a=lib/four.csv b=lib/four.csv -->
<XMLVM>
  <START/>
  <INPUT name="a" type="int" at="#m10" count="r0"/>
  <SUB target="r2" first="#m10" second="#3"/>
  <INPUT name="b" type="int" at="r2" count="r1"/> <!-- error: range -->
  <!-- says: `b` at m7-m10 overlaps -->
  <QUIT/>
</XMLVM>
