<XMLVM>
  <START/>
  <MOVE target="r0" source="#1"/>
  <CMP first="r0" second="#0"/>
  <MIGRATE id="N07"/>
  <CHECKPOINT/>
  <JNGR to="end"/>
  <SHOW from="r0"/> <!-- expect: 1 -->
  <LABEL name="end"/>
  <QUIT/>
</XMLVM>
