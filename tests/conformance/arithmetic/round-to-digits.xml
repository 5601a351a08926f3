<XMLVM>
  <START/>
  <ROUND source="#2.675" digits="#2" target="r0"/><SHOW register="r0"/> <!-- expect: 2.67 -->
  <ROUND source="#0.125" digits="#2" target="r0"/><SHOW register="r0"/> <!-- expect: 0.12 -->
  <ROUND source="#0.375" digits="#2" target="r0"/><SHOW register="r0"/> <!-- expect: 0.38 -->
  <ROUND source="#2.5" digits="#0" target="r0"/><SHOW register="r0"/> <!-- expect: 2.0 -->
  <ROUND source="#-0.04" digits="#1" target="r0"/><SHOW register="r0"/> <!-- expect: -0.0 -->
  <ROUND source="#25" digits="#-1" target="r0"/><SHOW register="r0"/> <!-- expect: 20.0 -->
  <ROUND source="#50.0" digits="#-2" target="r0"/><SHOW register="r0"/> <!-- expect: 0.0 -->
  <ROUND source="#50.5" digits="#-2" target="r0"/><SHOW register="r0"/> <!-- expect: 100.0 -->
  <ROUND source="#-7.0" digits="#-400" target="r0"/><SHOW register="r0"/> <!-- expect: -0.0 -->
  <ROUND source="#0.1" digits="#9223372036854775807" target="r0"/><SHOW register="r0"/> <!-- expect: 0.1 -->
  <ROUND source="#1.7e308" digits="#-308" target="r0"/><SHOW register="r0"/> <!-- expect: inf -->
  <ROUND source="#NaN" digits="#2" target="r0"/><SHOW register="r0"/> <!-- expect: NaN -->
  <QUIT/>
</XMLVM>
