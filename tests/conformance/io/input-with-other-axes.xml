<XMLVM>
  <START/>
  <!-- args: a=lib/bytes.csv -->
  <INPUT name="a" type="int" pointer="r0" shape="r1-r3"/> <!-- error: compile -->
  <!-- says: its shape is [2, 3] -->
  <QUIT/>
</XMLVM>
