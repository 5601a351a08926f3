<!-- Unlike a range, this operand must hold a value. -->
<XMLVM>
  <START/>
  <SHOW from="r0"/> <!-- expect: empty -->
  <SHOW register="r0"/> <!-- error: empty -->
  <QUIT/>
</XMLVM>
