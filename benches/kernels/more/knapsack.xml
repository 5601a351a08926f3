<!-- The 0/1 knapsack of n items and a capacity of 50,000, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">1</STORE>
  <LOAD register="3" index="10"/>
  <STORE to="11" type="int">0</STORE>
  <LOAD register="5" index="11"/>
  <STORE to="12" type="int">48271</STORE>
  <LOAD register="6" index="12"/>
  <STORE to="13" type="int">2147483647</STORE>
  <LOAD register="8" index="13"/>
  <STORE to="14" type="int">1000</STORE>
  <LOAD register="11" index="14"/>
  <STORE to="15" type="int">50000</STORE>
  <LOAD register="14" index="15"/>
  <INPUT name="n" type="int" to="r0" default="4"/>
  <STORE to="9" type="index">m100</STORE>
  <LOAD register="1" index="9"/>
  <FILL to="m100-m50100" value="#0"/>
  <MOVE target="2" source="3"/>
  <MOVE target="4" source="5"/>
  <LABEL name="loop1"/>
    <CMP first="0" second="4"/>
    <JNGR to="done1"/>
    <MUL target="7" first="2" second="6"/>
    <DIV result="9" rest="2" first="7" second="8"/>
    <DIV result="9" rest="7" first="2" second="11"/>
    <ADD target="10" first="7" second="3"/>
    <MUL target="7" first="2" second="6"/>
    <DIV result="9" rest="2" first="7" second="8"/>
    <DIV result="9" rest="7" first="2" second="11"/>
    <ADD target="12" first="7" second="3"/>
    <MOVE target="13" source="14"/>
    <SUB target="15" first="10" second="3"/>
    <LABEL name="loop2"/>
      <CMP first="13" second="15"/>
      <JNGR to="done2"/>
      <SUB target="7" first="13" second="10"/>
      <ADD target="7" first="1" second="7"/>
      <LOAD register="7" pointer="7"/>
      <ADD target="16" first="7" second="12"/>
      <ADD target="7" first="1" second="13"/>
      <LOAD register="7" pointer="7"/>
      <CMP first="16" second="7"/>
      <JNGR to="else3"/>
      <ADD target="7" first="1" second="13"/>
      <STORE topointed="7" from="16"/>
      <LABEL name="else3"/>
      <SUB first="13" second="3"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <ADD first="4" second="3"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <LOAD register="7" index="50100"/>
  <RETURN from="r7"/>
</XMLVM>
