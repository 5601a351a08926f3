<XMLVM>
  <REGISTERS names="a"/>
  <START/>
  <ALLOC pointer="a" length="#10000" type="uint8"/>
  <STORE array="a[#10000]" at="#0" from="#255"/>
  <STORE array="a[#10000]" at="#1" from="#-300"/>
  <STORE array="a[#10000]" at="#2" from="#9000000000"/>
  <STORE array="a[#10000]" at="#3" from="#0.1"/>
  <SHOW from="a[#5]"/> <!-- expect: 255 -300 9000000000 0.1 0 -->
  <ALLOC pointer="a" length="#10000" type="float32"/>
  <STORE array="a[#10000]" at="#1" from="#0.1"/>
  <SHOW from="a[#3]"/> <!-- expect: 0.0 0.1 0.0 -->
  <QUIT/>
</XMLVM>
