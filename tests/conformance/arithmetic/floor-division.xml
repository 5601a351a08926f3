<XMLVM>
  <START/>
  <FLOORDIV target="r0" first="#7" second="#2"/><SHOW register="r0"/> <!-- expect: 3 -->
  <FLOORMOD target="r0" first="#7" second="#2"/><SHOW register="r0"/> <!-- expect: 1 -->
  <FLOORDIV target="r0" first="#-7" second="#2"/><SHOW register="r0"/> <!-- expect: -4 -->
  <FLOORMOD target="r0" first="#-7" second="#2"/><SHOW register="r0"/> <!-- expect: 1 -->
  <FLOORDIV target="r0" first="#7" second="#-2"/><SHOW register="r0"/> <!-- expect: -4 -->
  <FLOORMOD target="r0" first="#7" second="#-2"/><SHOW register="r0"/> <!-- expect: -1 -->
  <FLOORDIV target="r0" first="#-7" second="#-2"/><SHOW register="r0"/> <!-- expect: 3 -->
  <FLOORMOD target="r0" first="#-7" second="#-2"/><SHOW register="r0"/> <!-- expect: -1 -->
  <FLOORDIV target="r0" first="#-6" second="#3"/><SHOW register="r0"/> <!-- expect: -2 -->
  <FLOORMOD target="r0" first="#-6" second="#3"/><SHOW register="r0"/> <!-- expect: 0 -->
  <FLOORDIV target="r0" first="#-9223372036854775808" second="#3"/><SHOW register="r0"/> <!-- expect: -3074457345618258603 -->
  <FLOORMOD target="r0" first="#-9223372036854775808" second="#3"/><SHOW register="r0"/> <!-- expect: 1 -->
  <FLOORDIV target="r0" first="#-7.5" second="#2"/><SHOW register="r0"/> <!-- expect: -4.0 -->
  <FLOORMOD target="r0" first="#-7.5" second="#2"/><SHOW register="r0"/> <!-- expect: 0.5 -->
  <FLOORDIV target="r0" first="#1.0" second="#0.1"/><SHOW register="r0"/> <!-- expect: 9.0 -->
  <FLOORMOD target="r0" first="#1.0" second="#0.1"/><SHOW register="r0"/> <!-- expect: 0.09999999999999995 -->
  <FLOORDIV target="r0" first="#6.0" second="#-3.0"/><SHOW register="r0"/> <!-- expect: -2.0 -->
  <FLOORMOD target="r0" first="#6.0" second="#-3.0"/><SHOW register="r0"/> <!-- expect: -0.0 -->
  <FLOORDIV target="r0" first="#-1.0" second="#inf"/><SHOW register="r0"/> <!-- expect: -1.0 -->
  <FLOORMOD target="r0" first="#-1.0" second="#inf"/><SHOW register="r0"/> <!-- expect: inf -->
  <FLOORMOD target="r0" first="#-9223372036854775808" second="#-1"/><SHOW register="r0"/> <!-- expect: 0 -->
  <FLOORDIV target="r0" first="#-1.0" second="#0.0"/><SHOW register="r0"/> <!-- expect: -inf -->
  <FLOORMOD target="r0" first="#1.0" second="#0.0"/><SHOW register="r0"/> <!-- expect: NaN -->
  <QUIT/>
</XMLVM>
