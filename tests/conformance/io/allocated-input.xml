<XMLVM>
  <REGISTERS names="a n rows columns"/>
  <START/>
  <!-- args: a=lib/bytes.csv -->
  <INPUT name="a" type="uint8" pointer="a" count="n" shape="rows, columns"/>
  <SHOW from="rows, columns, a[n]"/> <!-- expect: 2 3 1 2 3 4 5 255 -->
  <FREE pointer="a"/>
  <QUIT/>
</XMLVM>
