<!-- Counts the open knight's tours of a 5 x 5 board from its first n squares, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">7</STORE>
  <LOAD register="3" index="10"/>
  <STORE to="11" type="int">11</STORE>
  <LOAD register="4" index="11"/>
  <STORE to="12" type="int">17</STORE>
  <LOAD register="5" index="12"/>
  <STORE to="13" type="int">19</STORE>
  <LOAD register="6" index="13"/>
  <STORE to="14" type="int">0</STORE>
  <LOAD register="8" index="14"/>
  <STORE to="15" type="int">4</STORE>
  <LOAD register="9" index="15"/>
  <STORE to="16" type="int">1</STORE>
  <LOAD register="12" index="16"/>
  <STORE to="17" type="int">81</STORE>
  <LOAD register="14" index="17"/>
  <STORE to="18" type="int">25</STORE>
  <LOAD register="15" index="18"/>
  <STORE to="19" type="int">5</STORE>
  <LOAD register="16" index="19"/>
  <STORE to="20" type="int">2</STORE>
  <LOAD register="17" index="20"/>
  <STORE to="21" type="int">9</STORE>
  <LOAD register="18" index="21"/>
  <STORE to="22" type="int">20</STORE>
  <LOAD register="21" index="22"/>
  <STORE to="23" type="int">24</STORE>
  <LOAD register="22" index="23"/>
  <STORE to="24" type="int">8</STORE>
  <LOAD register="27" index="24"/>
  <INPUT name="n" type="int" to="r0" default="0"/>
  <STORE to="9" type="index">m100</STORE>
  <LOAD register="1" index="9"/>
  <FILL to="m100-m180" value="#0"/>
  <STORE to="9" type="index">m181</STORE>
  <LOAD register="2" index="9"/>
  <FILL to="m181-m188" value="#0"/>
  <STORE to="181" from="3"/>
  <STORE to="182" from="4"/>
  <STORE to="183" from="5"/>
  <STORE to="184" from="6"/>
  <MOVE target="7" source="8"/>
  <LABEL name="loop1"/>
    <CMP first="9" second="7"/>
    <JNGR to="done1"/>
    <ADD target="10" first="2" second="7"/>
    <LOAD register="10" pointer="10"/>
    <SUB target="10" first="8" second="10"/>
    <ADD target="11" first="7" second="9"/>
    <ADD target="11" first="2" second="11"/>
    <STORE topointed="11" from="10"/>
    <ADD first="7" second="12"/>
    <JGR to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="13" source="8"/>
  <LABEL name="loop2"/>
    <CMP first="14" second="13"/>
    <JNGR to="done2"/>
    <ADD target="10" first="1" second="13"/>
    <STORE topointed="10" from="12"/>
    <ADD first="13" second="12"/>
    <JGR to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="13" source="8"/>
  <LABEL name="loop3"/>
    <CMP first="15" second="13"/>
    <JNGR to="done3"/>
    <DIV result="10" first="13" second="16"/>
    <ADD first="10" second="17"/>
    <MUL first="10" second="18"/>
    <DIV result="19" rest="11" first="13" second="16"/>
    <ADD first="10" second="11"/>
    <ADD first="10" second="17"/>
    <ADD target="10" first="1" second="10"/>
    <STORE topointed="10" from="8"/>
    <ADD first="13" second="12"/>
    <JGR to="loop3"/>
  <LABEL name="done3"/>
  <LOCALCALL name="tour" to="r20"><PARAM from="21"/><PARAM from="16"/></LOCALCALL>
  <MOVE target="13" source="8"/>
  <LABEL name="loop4"/>
    <CMP first="0" second="13"/>
    <JNGR to="done4"/>
    <DIV result="10" first="13" second="16"/>
    <ADD first="10" second="17"/>
    <MUL first="10" second="18"/>
    <DIV result="19" rest="11" first="13" second="16"/>
    <ADD first="10" second="11"/>
    <ADD first="10" second="17"/>
    <LOCALCALL name="tour" to="r10"><PARAM from="10"/><PARAM from="22"/></LOCALCALL>
    <ADD first="20" second="10"/>
    <ADD first="13" second="12"/>
    <JGR to="loop4"/>
  <LABEL name="done4"/>
  <RETURN from="r20"/>

  <LABEL name="tour"/>
  <LOAD register="23" index="1"/>
  <LOAD register="24" index="2"/>
  <CMP first="24" second="8"/>
  <JNEQ to="else5"/>
  <RETURN from="r12"/>
  <LABEL name="else5"/>
  <ADD target="10" first="1" second="23"/>
  <STORE topointed="10" from="12"/>
  <MOVE target="25" source="8"/>
  <MOVE target="26" source="8"/>
  <LABEL name="loop6"/>
    <CMP first="27" second="26"/>
    <JNGR to="done6"/>
    <ADD target="10" first="2" second="26"/>
    <LOAD register="10" pointer="10"/>
    <ADD target="28" first="23" second="10"/>
    <ADD target="10" first="1" second="28"/>
    <LOAD register="10" pointer="10"/>
    <CMP first="10" second="8"/>
    <JNEQ to="else7"/>
    <SUB target="10" first="24" second="12"/>
    <LOCALCALL name="tour" to="r10"><PARAM from="28"/><PARAM from="10"/></LOCALCALL>
    <ADD first="25" second="10"/>
    <LABEL name="else7"/>
    <ADD first="26" second="12"/>
    <JMP to="loop6"/>
  <LABEL name="done6"/>
  <ADD target="10" first="1" second="23"/>
  <STORE topointed="10" from="8"/>
  <RETURN from="r25"/>
</XMLVM>
