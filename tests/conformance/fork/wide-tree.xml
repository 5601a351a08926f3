<!-- Waiting parents hold no thread, and stolen work does not pile up on one's stack. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#13"/>
  <CALL name="tree" to="r1"/>
  <SHOW from="r1"/> <!-- expect: 8192 -->
  <QUIT/>
  <LABEL name="tree"/>
  <CMP first="r0" second="#0"/>
  <JGR to="split"/>
  <RETURN from="#1"/>
  <LABEL name="split"/>
  <SUB first="r0" second="#1"/>
  <FORK name="tree" to="m0"/>
  <FORK name="tree" to="m1"/>
  <JOIN/>
  <COPY to="r1-r2" from="m0-m1"/>
  <ADD first="r1" second="r2"/>
  <RETURN from="r1"/>
</XMLVM>
