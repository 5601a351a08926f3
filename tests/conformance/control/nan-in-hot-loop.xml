<!-- Not greater is not the same as less or equal. -->
<XMLVM>
  <START/>
  <FILL to="m0-m4999" value="#2.0"/>
  <FILL to="m3000-m3009" value="#NaN"/>
  <FILL to="r0-r3" value="#0"/>
  <LABEL name="loop"/>
  <LOAD register="r4" index="0" offset="r0"/>
  <CMP first="r4" second="#1.0"/>
  <JNGR to="a"/>
  <ADD first="r1" second="#1"/>
  <LABEL name="a"/>
  <JLT to="b"/>
  <ADD first="r2" second="#1"/>
  <LABEL name="b"/>
  <JNEQ to="c"/>
  <ADD first="r3" second="#1"/>
  <LABEL name="c"/>
  <ADD first="r0" second="#1"/>
  <CMP first="r0" second="#5000"/>
  <JLT to="loop"/>
  <SHOW from="r1-r3"/> <!-- expect: 4990 5000 0 -->
  <QUIT/>
</XMLVM>
