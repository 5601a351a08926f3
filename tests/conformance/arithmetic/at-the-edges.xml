<!-- The last results that fit. -->
<XMLVM>
  <START/>
  <ADD target="r0" first="#9223372036854775806" second="#1"/>
  <SUB target="r1" first="#-1" second="#9223372036854775807"/>
  <MUL target="r2" first="#-4611686018427387904" second="#2"/>
  <ELEV target="r3" first="#-2" second="#63"/>
  <SHOW from="r0-r3"/> <!-- expect: 9223372036854775807 -9223372036854775808 -9223372036854775808 -9223372036854775808 -->
  <MOD target="r0" first="#-9223372036854775808" second="#-1"/>
  <ELEV target="r1" first="#0" second="#0"/>
  <ELEV target="r2" first="#-1" second="#9223372036854775807"/>
  <SHL target="r3" first="#3" second="#63"/>
  <SHR target="r4" first="#-1" second="#0"/>
  <SHOW from="r0-r4"/> <!-- expect: 0 1 -1 -9223372036854775808 -1 -->
  <MOVE target="r0" source="#-9223372036854775808.0"/>
  <CONV register="r0" to="int"/>
  <MOVE target="r1" source="#9223372036854774784.0"/>
  <CONV register="r1" to="int"/>
  <MOVE target="r2" source="#-0.9"/>
  <CONV register="r2" to="int"/>
  <SHOW from="r0-r2"/> <!-- expect: -9223372036854775808 9223372036854774784 0 -->
  <QUIT/>
</XMLVM>
