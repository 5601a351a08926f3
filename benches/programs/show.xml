<!-- Each round shows n lines. -->
<XMLVM>
  <REGISTERS names="n rounds i"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <LABEL name="round"/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JLT to="done"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="next"/>
      <SHOW text="line" register="i"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="n"/>
      <JLT to="next"/>
    <JMP to="round"/>
  <LABEL name="done"/>
  <QUIT/>
</XMLVM>
