<!-- Holds n random doubles, and changes every one of them in each round. -->
<XMLVM>
  <REGISTERS names="n rounds i x cells"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="rounds" type="int" to="rounds"/>
  <MOVE target="cells" source="#m0"/>
  <RANDOM to="cells[n]"/>
  <SHOW text="filled"/>
  <LABEL name="round"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="cell"/>
      <LOAD register="x" pointer="cells" offset="i"/>
      <OPER op1="x" op2="#0.999" op3="#0.0001" command="*+" target="x"/>
      <STORE topointed="cells" offset="i" from="x"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="n"/>
      <JLT to="cell"/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JGR to="round"/>
  <QUIT/>
</XMLVM>
