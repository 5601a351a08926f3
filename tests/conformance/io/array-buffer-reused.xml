<!-- Once an array has been used, the next may take the very same place. -->
<!-- args: a=lib/four.csv b=lib/four.csv c=lib/four.csv -->
<XMLVM>
  <START/>
  <INPUT name="a" type="int" at="#m10" count="r0"/>
  <SHOW register="r0"/> <!-- expect: 4 -->
  <INPUT name="b" type="double" at="#m10" count="r1"/>
  <INPUT name="c" type="double" at="#m10" count="r2"/> <!-- error: range -->
  <!-- says: `c` at m10-m13 overlaps the input `b` at m10-m13 -->
  <QUIT/>
</XMLVM>
