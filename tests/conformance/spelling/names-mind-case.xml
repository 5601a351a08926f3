<!-- Named registers are extra ones, in any script, and may be declared last. -->
<XMLVM>
  <START/>
  <MOVE target="x" source="#1"/>
  <MOVE target="X" source="#2"/>
  <MOVE target="größe" source="#3"/>
  <MOVE target="变量" source="#4"/>
  <MOVE target="_r3" source="#5"/>
  <MOVE target="m" source="#6"/>
  <MOVE target="r3x" source="#7"/>
  <FILL to="r0-r255" value="#0"/>
  <SHOW from="x,X,größe,变量,_r3,m,r3x"/> <!-- expect: 1 2 3 4 5 6 7 -->
  <QUIT/>
  <REGISTERS names="x X größe 变量 _r3 m r3x"/>
</XMLVM>
