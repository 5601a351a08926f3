<XMLVM>
  <REGISTERS names="a b"/>
  <START/>
  <ALLOC pointer="a" length="#3" type="int"/>
  <CALL name="child" clone="a[#3]"/>
  <QUIT/>
  <LABEL name="child"/>
  <ALLOC pointer="b" length="#1" type="double"/>
  <SHOW from="b, b[#2], a[#3]"/> <!-- expect: m4294967280 0.0 empty 0 0 0 -->
  <FREE pointer="a"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
