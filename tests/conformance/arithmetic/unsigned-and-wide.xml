<XMLVM>
  <START/>
  <DIVU target="r0" first="#-1" second="#10"/><SHOW register="r0"/> <!-- expect: 1844674407370955161 -->
  <MODU target="r0" first="#-1" second="#10"/><SHOW register="r0"/> <!-- expect: 5 -->
  <MULHI target="r0" first="#-1" second="#10"/><SHOW register="r0"/> <!-- expect: -1 -->
  <MULHIU target="r0" first="#-1" second="#10"/><SHOW register="r0"/> <!-- expect: 9 -->
  <DIVU target="r0" first="#-9223372036854775808" second="#-1"/><SHOW register="r0"/> <!-- expect: 0 -->
  <MODU target="r0" first="#-9223372036854775808" second="#-1"/><SHOW register="r0"/> <!-- expect: -9223372036854775808 -->
  <MULHI target="r0" first="#-9223372036854775808" second="#-1"/><SHOW register="r0"/> <!-- expect: 0 -->
  <MULHIU target="r0" first="#-9223372036854775808" second="#-1"/><SHOW register="r0"/> <!-- expect: 9223372036854775807 -->
  <DIVU target="r0" first="#-1" second="#-9223372036854775808"/><SHOW register="r0"/> <!-- expect: 1 -->
  <MODU target="r0" first="#-1" second="#-9223372036854775808"/><SHOW register="r0"/> <!-- expect: 9223372036854775807 -->
  <MULHI target="r0" first="#-1" second="#-9223372036854775808"/><SHOW register="r0"/> <!-- expect: 0 -->
  <MULHIU target="r0" first="#-1" second="#-9223372036854775808"/><SHOW register="r0"/> <!-- expect: 9223372036854775807 -->
  <DIVU target="r0" first="#123456789012345678" second="#-987654321"/><SHOW register="r0"/> <!-- expect: 0 -->
  <MODU target="r0" first="#123456789012345678" second="#-987654321"/><SHOW register="r0"/> <!-- expect: 123456789012345678 -->
  <MULHI target="r0" first="#123456789012345678" second="#-987654321"/><SHOW register="r0"/> <!-- expect: -6609982 -->
  <MULHIU target="r0" first="#123456789012345678" second="#-987654321"/><SHOW register="r0"/> <!-- expect: 123456789005735696 -->
  <CMPU first="#-1" second="#1"/>
  <JNGR to="wrong"/>
  <CMPU first="#3" second="#-9223372036854775808"/>
  <JNLT to="wrong"/>
  <SHOW text="compared"/> <!-- expect: compared -->
  <LABEL name="wrong"/>
  <QUIT/>
</XMLVM>
