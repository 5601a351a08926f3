<!-- Each round makes n empty forks, and joins each before making the next. -->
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
      <FORK name="idle"/>
      <JOIN/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="n"/>
      <JLT to="next"/>
    <JMP to="round"/>
  <LABEL name="done"/>
  <QUIT/>

  <LABEL name="idle"/>
  <QUIT/>
</XMLVM>
