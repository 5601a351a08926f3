<!-- Only following an index checks it. -->
<XMLVM>
  <START/>
  <SUB target="r0" first="#m3" second="#10"/>
  <ADD first="r0" second="#8"/>
  <ADD target="r1" first="#300" second="#r0"/>
  <SUB target="r2" first="r1" second="#r0"/>
  <ADD target="r3" first="#m0" second="#5000000000"/>
  <SHOW from="r0-r3"/> <!-- expect: m1 r300 300 m5000000000 -->
  <CONV register="r1" to="int"/>
  <CONV register="r2" to="index"/>
  <CONV register="r0" to="index"/>
  <SHOW from="r0-r2"/> <!-- expect: m1 300 m300 -->
  <QUIT/>
</XMLVM>
