<!-- Counts the primes up to 100,000 with a sieve, n times, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">0</STORE>
  <LOAD register="3" index="10"/>
  <STORE to="11" type="int">2</STORE>
  <LOAD register="6" index="11"/>
  <STORE to="12" type="int">100001</STORE>
  <LOAD register="7" index="12"/>
  <STORE to="13" type="int">1</STORE>
  <LOAD register="8" index="13"/>
  <STORE to="14" type="int">100000</STORE>
  <LOAD register="11" index="14"/>
  <INPUT name="n" type="int" to="r0" default="1"/>
  <STORE to="9" type="index">m100</STORE>
  <LOAD register="1" index="9"/>
  <FILL to="m100-m100100" value="#0"/>
  <MOVE target="2" source="3"/>
  <MOVE target="4" source="3"/>
  <LABEL name="loop1"/>
    <CMP first="0" second="4"/>
    <JNGR to="done1"/>
    <MOVE target="5" source="6"/>
    <LABEL name="loop2"/>
      <CMP first="7" second="5"/>
      <JNGR to="done2"/>
      <ADD target="9" first="1" second="5"/>
      <STORE topointed="9" from="8"/>
      <ADD first="5" second="8"/>
      <JGR to="loop2"/>
    <LABEL name="done2"/>
    <MOVE target="5" source="6"/>
    <LABEL name="loop3"/>
      <CMP first="7" second="5"/>
      <JNGR to="done3"/>
      <ADD target="9" first="1" second="5"/>
      <LOAD register="9" pointer="9"/>
      <CMP first="9" second="8"/>
      <JNEQ to="else4"/>
      <ADD first="2" second="8"/>
      <ADD target="10" first="5" second="5"/>
      <LABEL name="loop5"/>
        <CMP first="10" second="11"/>
        <JGR to="done5"/>
        <ADD target="9" first="1" second="10"/>
        <STORE topointed="9" from="3"/>
        <ADD first="10" second="5"/>
        <JNGR to="loop5"/>
      <LABEL name="done5"/>
      <LABEL name="else4"/>
      <ADD first="5" second="8"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <ADD first="4" second="8"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="r2"/>
</XMLVM>
