<!-- Each round grows a binary tree of forks with n leaves. -->
<XMLVM>
  <REGISTERS names="n rounds half"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <LABEL name="round"/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JLT to="done"/>
    <CALL name="tree"/>
    <JMP to="round"/>
  <LABEL name="done"/>
  <QUIT/>

  <LABEL name="tree"/>
  <CMP first="n" second="#1"/>
  <JNGR to="leaf"/>
  <DIV result="half" first="n" second="#2"/>
  <SUB first="n" second="half"/>
  <FORK name="tree"/>
  <FORK name="tree"><PARAM to="n" from="half"/></FORK>
  <JOIN/>
  <LABEL name="leaf"/>
  <QUIT/>
</XMLVM>
