<XMLVM>
  <START/>
  <SHORTEN source="#0.10000000149011612" target="r0"/><SHOW register="r0"/> <!-- expect: 0.1 -->
  <SHORTEN source="#0.3333333333333333" target="r0"/><SHOW register="r0"/> <!-- expect: 0.33333334 -->
  <SHORTEN source="#16777217" target="r0"/><SHOW register="r0"/> <!-- expect: 16777216.0 -->
  <SHORTEN source="#2097152.25" target="r0"/><SHOW register="r0"/> <!-- expect: 2097152.2 -->
  <SHORTEN source="#-0.0" target="r0"/><SHOW register="r0"/> <!-- expect: -0.0 -->
  <SHORTEN source="#1e39" target="r0"/><SHOW register="r0"/> <!-- expect: inf -->
  <SHORTEN source="#NaN" target="r0"/><SHOW register="r0"/> <!-- expect: NaN -->
  <QUIT/>
</XMLVM>
