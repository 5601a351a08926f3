<!-- Each round adds up a random number from each leaf of a binary tree. Some leaves show theirs. -->
<XMLVM>
  <REGISTERS names="tasks rounds grain half x y"/>
  <START/>
  <INPUT name="tasks" type="int" to="tasks"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <INPUT name="grain" type="int" to="grain" default="1"/>
  <LABEL name="round"/>
    <CALL name="tree" to="x"/>
    <SHOW text="sum" register="x"/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JGR to="round"/>
  <QUIT/>

  <LABEL name="tree"/>
  <CMP first="tasks" second="#1"/>
  <JEQ to="leaf"/>
  <DIV result="half" first="tasks" second="#2"/>
  <SUB first="tasks" second="half"/>
  <FORK name="tree" to="m1"/>
  <FORK name="tree" to="m2"><PARAM to="tasks" from="half"/></FORK>
  <JOIN/>
  <COPY to="x, y" from="m1-m2"/>
  <ADD first="x" second="y"/>
  <RETURN from="x"/>

  <LABEL name="leaf"/>
  <LOCALCALL name="work" to="x"/>
  <CMP first="x" second="#20"/>
  <JGR to="quiet"/>
  <SHOW text="leaf" register="x"/>
  <LABEL name="quiet"/>
  <RETURN from="x"/>

  <!-- Each SQRT stands for a piece of work. -->
  <LABEL name="work"/>
    <SQRT target="x" source="grain"/>
    <SUB first="grain" second="#1"/>
    <CMP first="grain" second="#0"/>
    <JGR to="work"/>
  <RANDOM to="x" type="int" mul="1000"/>
  <RETURN from="x"/>
</XMLVM>
