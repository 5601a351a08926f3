<XMLVM>
  <START/>
  <STORE to="10" offset="#-3" from="#1"/>
  <MOVE target="r0" source="#m7"/>
  <MOVE target="r1" source="#2"/>
  <STORE topointed="r0" offset="r1" from="#2"/>
  <LOAD register="r2" index="m11" offset="#-2"/>
  <LOAD register="r0" pointer="r0"/>
  <SHOW from="m7-m9,r0,r2"/> <!-- expect: 1 empty 2 1 2 -->
  <SUB target="r3" first="#m0" second="#5"/>
  <LOAD register="r3" pointer="r3" offset="#12"/>
  <SHOW from="r3"/> <!-- expect: 1 -->
  <QUIT/>
</XMLVM>
