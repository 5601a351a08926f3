<!-- Each value takes one output, whether drawn alone or in a range. -->
<XMLVM>
  <START/>
  <RANDOM to="m1023-m1024" type="int" mul="1000"/>
  <MOVE target="r5" source="#1000"/>
  <RANDOM to="r0-r1" type="int" mul="r5"/>
  <SHOW from="m1023-m1024,r0-r1"/> <!-- expect: 324 382 359 11 -->
  <QUIT/>
</XMLVM>
