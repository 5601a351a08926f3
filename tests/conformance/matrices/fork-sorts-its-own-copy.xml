<XMLVM>
  <REGISTERS names="p"/>
  <START/>
  <ALLOC pointer="p" length="#3000" type="double"/>
  <STORE topointed="p" from="#5.0"/>
  <CALL name="child" clone="p[#3000]" to="m0"/>
  <SHOW from="m0, p[#2]"/> <!-- expect: 0.0 5.0 0.0 -->
  <QUIT/>
  <LABEL name="child"/>
  <SORT to="p, #0, #1" from="p, #0, #1" shape="#1, #3000" type="double"/>
  <RETURN from="p[#1]"/>
</XMLVM>
