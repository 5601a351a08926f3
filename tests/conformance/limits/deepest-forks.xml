<!-- Forks may nest exactly 100,000 deep. -->
<XMLVM>
  <START/>
  <MOVE target="r0" source="#100000"/>
  <CALL name="down"/>
  <SHOW text="back"/> <!-- expect: back -->
  <QUIT/>
  <LABEL name="down"/>
  <SUB first="r0" second="#1"/>
  <CMP first="r0" second="#0"/>
  <JEQ to="bottom"/>
  <CALL name="down"/>
  <LABEL name="bottom"/>
  <QUIT/>
</XMLVM>
