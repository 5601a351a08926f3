<!-- Each round copies n cells to the n after them. -->
<XMLVM>
  <REGISTERS names="n rounds after"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <ADD target="after" first="#m0" second="n"/>
  <FILL to="#m0[n]" value="#1"/>
  <LABEL name="round"/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JLT to="done"/>
    <COPY to="after[n]" from="#m0[n]"/>
    <JMP to="round"/>
  <LABEL name="done"/>
  <QUIT/>
</XMLVM>
