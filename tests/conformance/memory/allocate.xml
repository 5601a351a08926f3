<XMLVM>
  <REGISTERS names="a b none"/>
  <START/>
  <ALLOC pointer="a" length="#3" type="int"/>
  <ALLOC pointer="b" length="#2" type="float32"/>
  <ALLOC pointer="none" length="#0" type="bool"/>
  <SHOW from="a, b, none"/> <!-- expect: m4294967288 m4294967280 m4294967272 -->
  <SHOW from="b[#3], a[#4]"/> <!-- expect: 0.0 0.0 empty 0 0 0 empty -->
  <STORE array="a[#3]" at="#2" from="#7"/>
  <FREE pointer="a"/>
  <SHOW from="a[#3]"/> <!-- expect: empty empty empty -->
  <ALLOC pointer="a" length="#2" type="int"/>
  <SHOW from="a, a[#2]"/> <!-- expect: m4294967288 0 0 -->
  <QUIT/>
</XMLVM>
