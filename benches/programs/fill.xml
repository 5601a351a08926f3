<!-- Each round fills n cells. -->
<XMLVM>
  <REGISTERS names="n rounds"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <LABEL name="round"/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JLT to="done"/>
    <FILL to="#m0[n]" value="rounds"/>
    <JMP to="round"/>
  <LABEL name="done"/>
  <QUIT/>
</XMLVM>
