<XMLVM>
  <REGISTERS names="a c i x"/>
  <START/>
  <ALLOC pointer="a" length="#10000" type="double"/>
  <ALLOC pointer="c" length="#10000" type="double"/>
  <FILL to="a[#10000]" value="#0.5"/>
  <STORE to="m1" from="#0.0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop"/>
  <LOAD register="x" pointer="c" offset="#101"/>
  <ADD first="x" second="#1.0"/>
  <STORE topointed="c" offset="#101" from="x"/>
  <MATMUL to="c, #100, #1" first="a, #100, #1" second="a, #1, #100" shape="#3, #4, #3" type="double" add="true"/>
  <LOAD register="x" index="m1"/>
  <ADD first="x" second="#1.0"/>
  <STORE to="m1" from="x"/>
  <MATMUL to="#m1, #1, #1" first="a, #1, #1" second="a, #1, #1" shape="#1, #8, #1" type="double" add="true"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#5000"/>
  <JLT to="loop"/>
  <LOAD register="x" pointer="c" offset="#101"/>
  <SHOW from="x, m1, c[#4]"/> <!-- expect: 10000.0 15000.0 5000.0 5000.0 5000.0 0.0 -->
  <QUIT/>
</XMLVM>
