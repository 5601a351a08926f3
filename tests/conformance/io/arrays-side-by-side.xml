<!-- Inputs may touch, an array may be read again, and only an INPUT that runs counts. -->
<!-- args: a=lib/four.csv b=lib/four.csv n=7 k=8 -->
<XMLVM>
  <START/>
  <INPUT name="a" type="int" at="#m10" count="r0"/>
  <INPUT name="a" type="int" at="#m11" count="r0"/>
  <JMP to="on"/>
  <INPUT name="b" type="int" at="#m10" count="r0"/>
  <LABEL name="on"/>
  <INPUT name="b" type="int" at="#m15" count="r0"/>
  <INPUT name="n" type="int" to="m9"/>
  <INPUT name="k" type="int" to="m9"/>
  <SHOW from="m9-m18"/> <!-- expect: 8 1 1 2 3 4 1 2 3 4 -->
  <QUIT/>
</XMLVM>
