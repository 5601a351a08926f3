<!-- Heap sort of n pseudo-random ints, in the original idioms. -->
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
  <STORE to="14" type="int">2</STORE>
  <LOAD register="10" index="14"/>
  <STORE to="15" type="int">-1</STORE>
  <LOAD register="11" index="15"/>
  <STORE to="16" type="int">31</STORE>
  <LOAD register="13" index="16"/>
  <STORE to="17" type="int">1000000007</STORE>
  <LOAD register="15" index="17"/>
  <INPUT name="n" type="int" to="r0" default="500"/>
  <STORE to="9" type="index">m100</STORE>
  <LOAD register="1" index="9"/>
  <FILL to="m100-m1000099" value="#0"/>
  <MOVE target="2" source="3"/>
  <MOVE target="4" source="5"/>
  <LABEL name="loop1"/>
    <CMP first="0" second="4"/>
    <JNGR to="done1"/>
    <MUL target="7" first="2" second="6"/>
    <DIV result="9" rest="2" first="7" second="8"/>
    <ADD target="7" first="1" second="4"/>
    <STORE topointed="7" from="2"/>
    <ADD first="4" second="3"/>
    <JGR to="loop1"/>
  <LABEL name="done1"/>
  <DIV result="7" first="0" second="10"/>
  <SUB target="4" first="7" second="3"/>
  <LABEL name="loop2"/>
    <CMP first="4" second="11"/>
    <JNGR to="done2"/>
    <LOCALCALL name="sift"><PARAM from="4"/><PARAM from="0"/></LOCALCALL>
    <SUB first="4" second="3"/>
    <JGR to="loop2"/>
  <LABEL name="done2"/>
  <SUB target="4" first="0" second="3"/>
  <LABEL name="loop3"/>
    <CMP first="4" second="5"/>
    <JNGR to="done3"/>
    <LOAD register="12" index="100"/>
    <ADD target="7" first="1" second="4"/>
    <LOAD register="7" pointer="7"/>
    <STORE to="100" from="7"/>
    <ADD target="7" first="1" second="4"/>
    <STORE topointed="7" from="12"/>
    <LOCALCALL name="sift"><PARAM from="5"/><PARAM from="4"/></LOCALCALL>
    <SUB first="4" second="3"/>
    <JGR to="loop3"/>
  <LABEL name="done3"/>
  <MOVE target="2" source="5"/>
  <MOVE target="4" source="5"/>
  <LABEL name="loop4"/>
    <CMP first="0" second="4"/>
    <JNGR to="done4"/>
    <MUL target="7" first="2" second="13"/>
    <ADD target="14" first="1" second="4"/>
    <LOAD register="14" pointer="14"/>
    <ADD first="7" second="14"/>
    <DIV result="9" rest="2" first="7" second="15"/>
    <ADD first="4" second="3"/>
    <JGR to="loop4"/>
  <LABEL name="done4"/>
  <RETURN from="r2"/>

  <LABEL name="sift"/>
  <LOAD register="16" index="1"/>
  <LOAD register="17" index="2"/>
  <ADD target="7" first="1" second="16"/>
  <LOAD register="18" pointer="7"/>
  <MUL target="7" first="16" second="10"/>
  <ADD target="19" first="7" second="3"/>
  <LABEL name="loop5"/>
    <CMP first="17" second="19"/>
    <JNGR to="done5"/>
    <ADD target="7" first="19" second="3"/>
    <CMP first="17" second="7"/>
    <JNGR to="else6"/>
    <ADD target="7" first="19" second="3"/>
    <ADD target="7" first="1" second="7"/>
    <LOAD register="7" pointer="7"/>
    <ADD target="14" first="1" second="19"/>
    <LOAD register="14" pointer="14"/>
    <CMP first="7" second="14"/>
    <JNGR to="else6"/>
    <ADD first="19" second="3"/>
    <LABEL name="else6"/>
    <ADD target="7" first="1" second="19"/>
    <LOAD register="7" pointer="7"/>
    <CMP first="7" second="18"/>
    <JNGR to="done5"/>
    <ADD target="7" first="1" second="19"/>
    <LOAD register="7" pointer="7"/>
    <ADD target="14" first="1" second="16"/>
    <STORE topointed="14" from="7"/>
    <MOVE target="16" source="19"/>
    <MUL target="7" first="16" second="10"/>
    <ADD target="19" first="7" second="3"/>
    <JMP to="loop5"/>
  <LABEL name="done5"/>
  <ADD target="7" first="1" second="16"/>
  <STORE topointed="7" from="18"/>
  <RETURN/>
</XMLVM>
