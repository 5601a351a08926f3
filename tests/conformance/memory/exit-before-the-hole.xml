<!-- A loop that leaves early never touches the cells after its exit. -->
<XMLVM>
  <START/>
  <FILL to="m0-m3000" value="#1"/>
  <STORE to="3000" from="#0"/>
  <MOVE target="r0" source="#0"/>
  <LABEL name="loop"/>
  <LOAD register="r1" index="0" offset="r0"/>
  <CMP first="r1" second="#0"/>
  <JEQ to="found"/>
  <STORE to="10000" offset="r0" from="r1"/>
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#9000"/>
  <JLT to="loop"/>
  <LABEL name="found"/>
  <SHOW from="r0,m12999-m13001"/> <!-- expect: 3000 1 empty empty -->
  <QUIT/>
</XMLVM>
