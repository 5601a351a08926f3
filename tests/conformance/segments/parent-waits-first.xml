<!-- In a deadlock a parent comes before its forks. -->
<XMLVM>
  <START/>
  <FORK name="child"/>
  <TAKE key="a" to="r0"/> <!-- error: deadlock -->
  <QUIT/>
  <LABEL name="child"/>
  <TAKE key="b" to="r0"/>
  <QUIT/>
</XMLVM>
