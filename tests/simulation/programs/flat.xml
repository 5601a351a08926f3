<!-- Each round, the main task forks all the tasks itself, and each of them shows a random number. -->
<XMLVM>
  <REGISTERS names="tasks rounds grain i x"/>
  <START/>
  <INPUT name="tasks" type="int" to="tasks"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <INPUT name="grain" type="int" to="grain" default="1"/>
  <LABEL name="round"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="fork"/>
      <FORK name="task"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="tasks"/>
      <JLT to="fork"/>
    <JOIN/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JGR to="round"/>
  <QUIT/>

  <LABEL name="task"/>
  <LOCALCALL name="work" to="x"/>
  <SHOW from="i, x"/>
  <QUIT/>

  <!-- Each SQRT stands for a piece of work. -->
  <LABEL name="work"/>
    <SQRT target="x" source="grain"/>
    <SUB first="grain" second="#1"/>
    <CMP first="grain" second="#0"/>
    <JGR to="work"/>
  <RANDOM to="x" type="int" mul="1000"/>
  <RETURN from="x"/>
</XMLVM>
