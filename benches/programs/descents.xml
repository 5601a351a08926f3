<!-- Adds up 1 to n by recursion, in descents of up to 100,000 calls. -->
<XMLVM>
  <REGISTERS names="n depth sum part"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1000"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="next"/>
    <MIN target="depth" first="n" second="#100000"/>
    <LOCALCALL name="descend" to="part"/>
    <ADD first="sum" second="part" wrap="true"/>
    <SUB first="n" second="depth"/>
    <CMP first="n" second="#0"/>
    <JGR to="next"/>
  <RETURN from="sum"/>

  <LABEL name="descend"/>
  <CMP first="depth" second="#0"/>
  <JGR to="deeper"/>
  <RETURN from="#0"/>
  <LABEL name="deeper"/>
  <SUB first="depth" second="#1"/>
  <LOCALCALL name="descend" to="part"/>
  <ADD first="part" second="n"/>
  <SUB first="part" second="depth"/>
  <RETURN from="part"/>
</XMLVM>
