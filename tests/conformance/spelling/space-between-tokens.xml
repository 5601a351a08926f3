<XMLVM>
  <START/>
  <FILL to=" m0 - m2 " value=" #1 "/>
  <MOVE target="r0" source="#2"/>
  <SHOW from=" #m0 [ r0 ] , m2 "/> <!-- expect: 1 1 1 -->
  <QUIT/>
</XMLVM>
