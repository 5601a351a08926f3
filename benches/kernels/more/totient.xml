<!-- Sums Euler's totient up to n by Euclid's algorithm, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">0</STORE>
  <STORE to="11" type="int">1</STORE>
  <INPUT name="n" type="int" to="r0" default="40"/>
  <LOAD register="1" index="10"/>
  <LOAD register="2" index="11"/>
  <LOAD register="4" index="11"/>
  <ADD target="3" first="0" second="4"/>
  <LABEL name="loop1"/>
    <CMP first="3" second="2"/>
    <JNGR to="done1"/>
    <LOAD register="5" index="11"/>
    <LOAD register="4" index="11"/>
    <ADD target="6" first="2" second="4"/>
    <LABEL name="loop2"/>
      <CMP first="6" second="5"/>
      <JNGR to="done2"/>
      <LOCALCALL name="gcd" to="r4"><PARAM from="2"/><PARAM from="5"/></LOCALCALL>
      <LOAD register="7" index="11"/>
      <CMP first="4" second="7"/>
      <JNEQ to="else3"/>
      <LOAD register="4" index="11"/>
      <ADD first="1" second="4"/>
      <LABEL name="else3"/>
      <LOAD register="4" index="11"/>
      <ADD first="5" second="4"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <LOAD register="4" index="11"/>
    <ADD first="2" second="4"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="r1"/>

  <LABEL name="gcd"/>
  <LOAD register="8" index="1"/>
  <LOAD register="9" index="2"/>
  <LABEL name="loop4"/>
    <LOAD register="4" index="10"/>
    <CMP first="9" second="4"/>
    <JEQ to="done4"/>
    <DIV result="11" rest="10" first="8" second="9"/>
    <MOVE target="8" source="9"/>
    <MOVE target="9" source="10"/>
    <JNEQ to="loop4"/>
  <LABEL name="done4"/>
  <RETURN from="r8"/>
</XMLVM>
