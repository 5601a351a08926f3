<!-- A byte-order mark, CRLF line ends and no final line end change nothing. -->
<XMLVM>
  <START/>
  <!-- args: a=lib/spreadsheet.csv -->
  <INPUT name="a" type="int" at="#m0" count="r0" columns="r1"/>
  <SHOW from="r0-r1,#m0[r0]"/> <!-- expect: 4 2 1 2 3 4 -->
  <QUIT/>
</XMLVM>
