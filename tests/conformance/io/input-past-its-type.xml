<XMLVM>
  <START/>
  <!-- args: a=lib/bytes.csv -->
  <INPUT name="a" type="int8" pointer="r0" count="r1"/> <!-- error: compile -->
  <!-- says: int8 cannot hold 255 -->
  <QUIT/>
</XMLVM>
