<!-- Stores `n` different doubles, one at a time. -->
<XMLVM>
  <REGISTERS names="n rounds array i x"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <MOVE target="array" source="#m100"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <MUL target="x" first="i" second="#0.1"/>
    <STORE topointed="array" offset="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <QUIT/>
</XMLVM>
