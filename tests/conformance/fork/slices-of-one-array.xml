<XMLVM>
  <REGISTERS names="a p i x old"/>
  <START/>
  <ALLOC pointer="a" length="#30000" type="int32"/>
  <STORE array="a[#30000]" at="#0" from="#1"/>
  <MOVE target="p" source="a"/>
  <FORK name="count" clone="p[#10000]" to="p[#10000]"><PARAM to="x" from="#5"/></FORK>
  <ADD first="p" second="#10000"/>
  <FORK name="count" clone="p[#10000]" to="p[#10000]"><PARAM to="x" from="#4000000000"/></FORK>
  <STORE array="a[#30000]" at="#20000" from="#-1"/>
  <JOIN/>
  <ADD target="i" first="a" second="#9999"/>
  <ADD target="x" first="a" second="#19999"/>
  <SHOW from="a[#2], i[#2], x[#3]"/> <!-- expect: 6 6 10004 4000000000 4000009999 -1 0 -->
  <QUIT/>
  <LABEL name="count"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="next"/>
    <LOAD register="old" array="p[#10000]" at="i"/>
    <ADD first="old" second="x"/>
    <STORE array="p[#10000]" at="i" from="old"/>
    <ADD first="x" second="#1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#10000"/>
    <JLT to="next"/>
  <RETURN from="p[#10000]"/>
</XMLVM>
