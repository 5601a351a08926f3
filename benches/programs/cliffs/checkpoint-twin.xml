<!-- A hash of the numbers below `n`. -->
<XMLVM>
  <REGISTERS names="n i hash"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <MOVE target="hash" source="#0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <MUL first="hash" second="#31" wrap="true"/>
    <XOR first="hash" second="i"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="hash"/>
  <QUIT/>
</XMLVM>
