<!-- Tasks in a ring. Each round, every task works, and then mixes in what its two neighbours have. -->
<XMLVM>
  <REGISTERS names="tasks rounds grain i round other sum x"/>
  <START/>
  <INPUT name="tasks" type="int" to="tasks"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <INPUT name="grain" type="int" to="grain" default="1"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="fork"/>
    <FORK name="member"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="tasks"/>
    <JLT to="fork"/>
  <QUIT/>

  <LABEL name="member"/>
  <MOVE target="sum" source="i"/>
  <MOVE target="round" source="#0"/>
  <LABEL name="next"/>
    <LOCALCALL name="work" to="x"/>
    <ADD first="sum" second="x"/>
    <PUT key="sum" at="round, i" from="sum" takes="#2"/>
    <ADD target="other" first="i" second="#1"/>
    <LOCALCALL name="mix" to="sum"/>
    <OPER target="other" op1="i" op2="tasks" op3="#1" command="+-"/>
    <LOCALCALL name="mix" to="sum"/>
    <ADD first="round" second="#1"/>
    <CMP first="round" second="rounds"/>
    <JLT to="next"/>
  <SHOW from="i, sum"/>
  <QUIT/>

  <LABEL name="mix"/>
  <MOD first="other" second="tasks"/>
  <TAKE key="sum" at="round, other" to="x"/>
  <OPER op1="sum" op2="#31" op3="x" command="*+"/>
  <MOD first="sum" second="#1000003"/>
  <RETURN from="sum"/>

  <!-- Each SQRT stands for a piece of work. -->
  <LABEL name="work"/>
    <SQRT target="x" source="grain"/>
    <SUB first="grain" second="#1"/>
    <CMP first="grain" second="#0"/>
    <JGR to="work"/>
  <RANDOM to="x" type="int" mul="1000"/>
  <RETURN from="x"/>
</XMLVM>
