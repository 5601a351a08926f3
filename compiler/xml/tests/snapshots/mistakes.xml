<XMLVM>
  <REGISTERS names="total step"/>
  <START/>
  <JMP to="Lop"/>
  <LABEL name="Loop"/>
  <MOVE target=“total” source=“#0”/>
  <STORE to="0" type="double">2,5</STORE>
  <ADD frist="totl" second="1"/>
  <SOHW register="total"/>
  <SUB first="totl" second="step">
  add one more
  <FORK file="absent.xml"/>
  <QUIT/>
</XMLVM>
