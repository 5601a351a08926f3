<!-- Takes an array, and shows its size and its last value. -->
<XMLVM>
  <REGISTERS names="count last"/>
  <START/>
  <INPUT name="data" type="double" at="#m1" count="count"/>
  <LOAD register="last" index="m0" offset="count"/>
  <SHOW from="count, last"/>
  <QUIT/>
</XMLVM>
