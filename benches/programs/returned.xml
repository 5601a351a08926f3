<!-- In each round a fork fills n cells and returns them. -->
<XMLVM>
  <REGISTERS names="n rounds"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <LABEL name="round"/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JLT to="done"/>
    <CALL name="produce" to="#m0[n]"/>
    <JMP to="round"/>
  <LABEL name="done"/>
  <QUIT/>

  <LABEL name="produce"/>
  <FILL to="#m0[n]" value="rounds"/>
  <RETURN from="#m0[n]"/>
</XMLVM>
