<XMLVM>
  <START/>
  <CONV register="#0.1" to="float32" target="r0"/><SHOW register="r0"/> <!-- expect: 0.10000000149011612 -->
  <CONV register="#1e300" to="float32" target="r0"/><SHOW register="r0"/> <!-- expect: inf -->
  <CONV register="#16777217" to="float32" target="r0"/><SHOW register="r0"/> <!-- expect: 16777216.0 -->
  <CONV register="#9007199791611905" to="float32" target="r0"/><SHOW register="r0"/> <!-- expect: 9007200328482816.0 -->
  <CONV register="#-1" to="float64" unsigned="true" target="r0"/><SHOW register="r0"/> <!-- expect: 1.8446744073709552e19 -->
  <CONV register="#255" to="uint8" target="r0"/><SHOW register="r0"/> <!-- expect: 255 -->
  <CONV register="#-2.9" to="int8" target="r0"/><SHOW register="r0"/> <!-- expect: -2 -->
  <CONV register="#200" to="int8" wrap="true" target="r0"/><SHOW register="r0"/> <!-- expect: -56 -->
  <CONV register="#-1" to="uint16" wrap="true" target="r0"/><SHOW register="r0"/> <!-- expect: 65535 -->
  <CONV register="#2147483648" to="int32" wrap="true" target="r0"/><SHOW register="r0"/> <!-- expect: -2147483648 -->
  <CONV register="#-1" to="uint32" wrap="true" target="r0"/><SHOW register="r0"/> <!-- expect: 4294967295 -->
  <CONV register="#1e19" to="uint64" target="r0"/><SHOW register="r0"/> <!-- expect: -8446744073709551616 -->
  <CONV register="#-7" to="bool" target="r0"/><SHOW register="r0"/> <!-- expect: 1 -->
  <CONV register="#NaN" to="bool" target="r0"/><SHOW register="r0"/> <!-- expect: 1 -->
  <CONV register="#-0.0" to="bool" target="r0"/><SHOW register="r0"/> <!-- expect: 0 -->
  <QUIT/>
</XMLVM>
