<!-- Between the nodes N01 and N02: `forks` open forks, `calls` calls one after another, or `trips`
     migrations there and back. Each task returns one int. -->
<XMLVM>
  <REGISTERS names="forks calls trips slot i"/>
  <START/>
  <INPUT name="forks" type="int" to="forks" default="0"/>
  <INPUT name="calls" type="int" to="calls" default="0"/>
  <INPUT name="trips" type="int" to="trips" default="0"/>
  <MIGRATE id="N01"/>
  <MOVE target="slot" source="#m0"/>
  <LABEL name="fork"/>
    <SUB first="forks" second="#1"/>
    <CMP first="forks" second="#0"/>
    <JLT to="join"/>
    <FORK id="N02" name="answer" to="slot[#1]"/>
    <ADD first="slot" second="#1"/>
    <JMP to="fork"/>
  <LABEL name="join"/>
  <JOIN/>
  <LABEL name="call"/>
    <SUB first="calls" second="#1"/>
    <CMP first="calls" second="#0"/>
    <JLT to="trip"/>
    <CALL id="N02" name="answer" to="i"/>
    <JMP to="call"/>
  <LABEL name="trip"/>
    <SUB first="trips" second="#1"/>
    <CMP first="trips" second="#0"/>
    <JLT to="done"/>
    <MIGRATE id="N02"/>
    <MIGRATE id="N01"/>
    <JMP to="trip"/>
  <LABEL name="done"/>
  <QUIT/>

  <LABEL name="answer"/>
  <RETURN from="forks"/>
</XMLVM>
