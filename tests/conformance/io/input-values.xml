<XMLVM>
  <START/>
  <!-- args: a=-12 b=3 c=1e-3 -->
  <INPUT name="a" type="int" to="r0"/>
  <INPUT name="b" type="double" to="r1" help="a whole number will do"/>
  <INPUT name="c" type="double" to="m0" default="1"/>
  <SHOW from="r0-r1,m0"/> <!-- expect: -12 3.0 0.001 -->
  <QUIT/>
</XMLVM>
