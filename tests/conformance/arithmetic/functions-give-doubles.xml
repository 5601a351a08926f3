<XMLVM>
  <START/>
  <SQRT source="#9" target="r0"/>
  <FLOOR source="#3" target="r1"/>
  <CEIL source="#-0.5" target="r2"/>
  <SQRT source="#-1" target="r3"/>
  <LOG source="#0" target="r4"/>
  <ABS source="#-3" target="r5"/>
  <ABS source="#-0.0" target="r6"/>
  <SHOW from="r0-r6"/> <!-- expect: 3.0 3.0 -0.0 NaN -inf 3 0.0 -->
  <QUIT/>
</XMLVM>
