<XMLVM>
  <START/>
  <ASIN target="r0" source="#0.5"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 5.235987755983e-01 -->
  <ACOS target="r0" source="#-0.25"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 1.823476581937e+00 -->
  <SINH target="r0" source="#1.5"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 2.129279455095e+00 -->
  <COSH target="r0" source="#1.5"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 2.352409615243e+00 -->
  <TANH target="r0" source="#0.75"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 6.351489523873e-01 -->
  <ASINH target="r0" source="#2.0"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 1.443635475179e+00 -->
  <ACOSH target="r0" source="#2.0"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 1.316957896925e+00 -->
  <ATANH target="r0" source="#0.5"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 5.493061443341e-01 -->
  <EXP2 target="r0" source="#0.5"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 1.414213562373e+00 -->
  <EXPM1 target="r0" source="#1e-9"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 1.000000000500e-09 -->
  <LOG2 target="r0" source="#10"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 3.321928094887e+00 -->
  <LOG10 target="r0" source="#2"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 3.010299956640e-01 -->
  <LOG1P target="r0" source="#1e-9"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 9.999999995000e-10 -->
  <CBRT target="r0" source="#-10"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: -2.154434690032e+00 -->
  <ERF target="r0" source="#0.5"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 5.204998778130e-01 -->
  <ERFC target="r0" source="#3.0"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 2.209049699859e-05 -->
  <GAMMA target="r0" source="#4.5"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 1.163172839657e+01 -->
  <LGAMMA target="r0" source="#100"/><SHOW format="{:.12e}" from="r0"/> <!-- expect: 3.591342053696e+02 -->
  <TRUNC target="r0" source="#-2.75"/><SHOW register="r0"/> <!-- expect: -2.0 -->
  <ROUND target="r0" source="#2.5"/><SHOW register="r0"/> <!-- expect: 2.0 -->
  <ROUND target="r0" source="#3.5"/><SHOW register="r0"/> <!-- expect: 4.0 -->
  <ROUND target="r0" source="#-0.5"/><SHOW register="r0"/> <!-- expect: -0.0 -->
  <LOGB target="r0" source="#1000"/><SHOW register="r0"/> <!-- expect: 9.0 -->
  <LOGB target="r0" source="#0"/><SHOW register="r0"/> <!-- expect: -inf -->
  <ASIN target="r0" source="#2"/><SHOW register="r0"/> <!-- expect: NaN -->
  <ATANH target="r0" source="#1"/><SHOW register="r0"/> <!-- expect: inf -->
  <ATAN2 target="r0" first="#1" second="#-1"/><SHOW register="r0"/> <!-- expect: 2.356194490192345 -->
  <HYPOT target="r0" first="#3" second="#4"/><SHOW register="r0"/> <!-- expect: 5.0 -->
  <COPYSIGN target="r0" first="#2" second="#-0.0"/><SHOW register="r0"/> <!-- expect: -2.0 -->
  <COPYSIGN target="r0" first="#-2" second="#NaN"/><SHOW register="r0"/> <!-- expect: 2.0 -->
  <NEXTAFTER target="r0" first="#1" second="#2"/><SHOW register="r0"/> <!-- expect: 1.0000000000000002 -->
  <LDEXP target="r0" first="#3" second="#-2"/><SHOW register="r0"/> <!-- expect: 0.75 -->
  <LDEXP target="r0" first="#1" second="#1000000000000000"/><SHOW register="r0"/> <!-- expect: inf -->
  <QUIT/>
</XMLVM>
