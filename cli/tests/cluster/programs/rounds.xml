<!-- Rounds of forks that compute and show. It cannot pass its middle until there is a node named
     `half`, nor end without one named `end`, so a test decides how far it has come. -->
<XMLVM>
  <REGISTERS names="round fork i x"/>
  <START/>
  <MIGRATE id="N01"/>
  <MOVE target="round" source="#0"/>
  <LOCALCALL name="rounds" to="round"/>
  <CALL name="nothing" id="half"/>
  <SHOW text="half"/>
  <LOCALCALL name="rounds" to="round"/>
  <CALL name="nothing" id="end"/>
  <LABEL name="nothing"/>
  <QUIT/>

  <LABEL name="rounds"/>
    <ADD first="round" second="#1"/>
    <MOVE target="fork" source="#0"/>
    <LABEL name="next_fork"/>
      <FORK name="work"/>
      <ADD first="fork" second="#1"/>
      <CMP first="fork" second="#6"/>
      <JLT to="next_fork"/>
    <JOIN/>
    <SHOW text="round" register="round"/>
    <MOD target="x" first="round" second="#6"/>
    <CMP first="x" second="#0"/>
    <JNEQ to="rounds"/>
  <RETURN from="round"/>

  <LABEL name="work"/>
  <RANDOM to="x" type="int" mul="1000000"/>
  <MOVE target="i" source="#100000"/>
  <LABEL name="again"/>
    <MUL first="x" second="#6364136223846793005" wrap="true"/>
    <SUB first="i" second="#1"/>
    <CMP first="i" second="#0"/>
    <JGR to="again"/>
  <SHOW from="fork, x"/>
  <QUIT/>
</XMLVM>
