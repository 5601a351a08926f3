<!-- Tasks that move from node to node inside a call and with open forks, and pass on pages as segments. -->
<XMLVM>
  <REGISTERS names="tasks rounds grain i x y"/>
  <START/>
  <INPUT name="tasks" type="int" to="tasks"/>
  <INPUT name="rounds" type="int" to="rounds" default="1"/>
  <INPUT name="grain" type="int" to="grain" default="1"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="fork"/>
    <FORK name="nomad"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="tasks"/>
    <JLT to="fork"/>
  <LOCALCALL name="wander"/>
  <QUIT/>

  <LABEL name="nomad"/>
  <LOCALCALL name="wander"/>
  <QUIT/>

  <LABEL name="wander"/>
    <FORK name="producer" id="N03"/>
    <FORK name="work" to="m1"/>
    <MIGRATE id="N01"/>
    <FORK name="work" to="m2" requires="true"/>
    <LOCALCALL name="work" to="x"/>
    <TAKE key="pages" at="i, rounds" to="m1024-m11263"/>
    <MIGRATE id="N02"/>
    <JOIN/>
    <SHOW from="i, rounds, x, m1-m2, m1024, m11263"/>
    <SUB first="rounds" second="#1"/>
    <CMP first="rounds" second="#0"/>
    <JGR to="wander"/>
  <RETURN/>

  <LABEL name="producer"/>
  <RANDOM to="m0-m10239" type="int" mul="1000"/>
  <PUT key="pages" at="i, rounds" from="m0-m10239"/>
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
