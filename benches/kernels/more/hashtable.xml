<!-- Counts n pseudo-random keys in an open-addressing hash table, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">1</STORE>
  <STORE to="11" type="int">0</STORE>
  <STORE to="12" type="int">48271</STORE>
  <STORE to="13" type="int">2147483647</STORE>
  <STORE to="14" type="int">90000</STORE>
  <STORE to="15" type="int">1000003</STORE>
  <STORE to="16" type="int">131071</STORE>
  <STORE to="17" type="int">31</STORE>
  <STORE to="18" type="int">1000000007</STORE>
  <STORE to="19" type="int">40503</STORE>
  <INPUT name="n" type="int" to="r0" default="3000"/>
  <STORE to="9" type="index">m100</STORE>
  <LOAD register="1" index="9"/>
  <FILL to="m100-m131170" value="#0"/>
  <STORE to="9" type="index">m131171</STORE>
  <LOAD register="2" index="9"/>
  <FILL to="m131171-m262241" value="#0"/>
  <LOAD register="3" index="10"/>
  <LOAD register="4" index="11"/>
  <LABEL name="loop1"/>
    <CMP first="0" second="4"/>
    <JNGR to="done1"/>
    <LOAD register="5" index="12"/>
    <MUL target="5" first="3" second="5"/>
    <LOAD register="6" index="13"/>
    <DIV result="7" rest="3" first="5" second="6"/>
    <LOAD register="5" index="14"/>
    <DIV result="7" rest="8" first="3" second="5"/>
    <MUL target="5" first="8" second="8"/>
    <LOAD register="6" index="15"/>
    <DIV result="7" rest="5" first="5" second="6"/>
    <LOAD register="6" index="10"/>
    <ADD target="8" first="5" second="6"/>
    <LOCALCALL name="slot" to="r9"><PARAM from="8"/></LOCALCALL>
    <ADD target="5" first="1" second="9"/>
    <STORE topointed="5" from="8"/>
    <ADD target="5" first="2" second="9"/>
    <LOAD register="5" pointer="5"/>
    <LOAD register="6" index="10"/>
    <ADD first="5" second="6"/>
    <ADD target="6" first="2" second="9"/>
    <STORE topointed="6" from="5"/>
    <LOAD register="5" index="10"/>
    <ADD first="4" second="5"/>
    <JGR to="loop1"/>
  <LABEL name="done1"/>
  <LOAD register="3" index="11"/>
  <LOAD register="4" index="11"/>
  <LOAD register="10" index="16"/>
  <LABEL name="loop2"/>
    <CMP first="10" second="4"/>
    <JNGR to="done2"/>
    <LOAD register="5" index="17"/>
    <MUL target="5" first="3" second="5"/>
    <ADD target="6" first="2" second="4"/>
    <LOAD register="6" pointer="6"/>
    <ADD first="5" second="6"/>
    <LOAD register="6" index="18"/>
    <DIV result="7" rest="3" first="5" second="6"/>
    <LOAD register="5" index="10"/>
    <ADD first="4" second="5"/>
    <JGR to="loop2"/>
  <LABEL name="done2"/>
  <RETURN from="r3"/>

  <LABEL name="slot"/>
  <LOAD register="11" index="1"/>
  <LOAD register="5" index="19"/>
  <MUL target="5" first="11" second="5"/>
  <LOAD register="6" index="16"/>
  <DIV result="7" rest="12" first="5" second="6"/>
  <LABEL name="loop3"/>
    <ADD target="5" first="1" second="12"/>
    <LOAD register="5" pointer="5"/>
    <LOAD register="6" index="11"/>
    <CMP first="5" second="6"/>
    <JEQ to="done3"/>
    <ADD target="5" first="1" second="12"/>
    <LOAD register="5" pointer="5"/>
    <CMP first="5" second="11"/>
    <JEQ to="done3"/>
    <LOAD register="5" index="10"/>
    <ADD first="12" second="5"/>
    <LOAD register="5" index="16"/>
    <CMP first="12" second="5"/>
    <JNEQ to="else4"/>
    <LOAD register="12" index="11"/>
    <LABEL name="else4"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <RETURN from="r12"/>
</XMLVM>
