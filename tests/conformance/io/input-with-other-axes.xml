<XMLVM>
  <START/>
  <!-- args: a=lib/bytes.csv -->
  <INPUT name="a" type="int" pointer="r0" shape="r1-r3"/> <!-- error: compile -->
  <!-- says: it has 2 axes, of lengths [2, 3] -->
  <QUIT/>
</XMLVM>
