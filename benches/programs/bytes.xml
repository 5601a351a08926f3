<!-- Stores `n` bytes, which it has declared, one at a time. -->
<XMLVM>
  <REGISTERS names="n rounds array i x"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <ALLOC pointer="array" length="n" type="uint8"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <AND target="x" first="i" second="#255"/>
    <STORE topointed="array" offset="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <QUIT/>
</XMLVM>
