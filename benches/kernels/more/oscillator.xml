<!-- n steps of Heun's method on a forced Duffing oscillator, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="double">1.0</STORE>
  <LOAD register="2" index="10"/>
  <STORE to="11" type="double">0.0</STORE>
  <LOAD register="4" index="11"/>
  <STORE to="12" type="double">0.2</STORE>
  <LOAD register="6" index="12"/>
  <STORE to="13" type="double">0.001</STORE>
  <LOAD register="9" index="13"/>
  <STORE to="14" type="int">0</STORE>
  <LOAD register="11" index="14"/>
  <STORE to="15" type="double">0.5</STORE>
  <LOAD register="17" index="15"/>
  <STORE to="16" type="int">1</STORE>
  <LOAD register="19" index="16"/>
  <STORE to="17" type="double">1000000000.0</STORE>
  <LOAD register="20" index="17"/>
  <STORE to="18" type="double">0.3</STORE>
  <LOAD register="24" index="18"/>
  <INPUT name="n" type="int" to="r0" default="1000"/>
  <MOVE target="1" source="2"/>
  <MOVE target="3" source="4"/>
  <MOVE target="5" source="6"/>
  <MOVE target="7" source="4"/>
  <MOVE target="8" source="9"/>
  <MOVE target="10" source="11"/>
  <MOVE target="12" source="11"/>
  <LABEL name="loop1"/>
    <CMP first="0" second="12"/>
    <JNGR to="done1"/>
    <LOCALCALL name="force" to="r13"><PARAM from="1"/><PARAM from="3"/><PARAM from="5"/></LOCALCALL>
    <MUL target="14" first="8" second="5"/>
    <ADD first="7" second="14"/>
    <MUL target="14" first="8" second="7"/>
    <SUB first="5" second="14"/>
    <MUL target="14" first="8" second="13"/>
    <ADD target="15" first="3" second="14"/>
    <MUL target="14" first="8" second="3"/>
    <ADD target="14" first="1" second="14"/>
    <LOCALCALL name="force" to="r16"><PARAM from="14"/><PARAM from="15"/><PARAM from="5"/></LOCALCALL>
    <MUL target="14" first="8" second="17"/>
    <ADD target="18" first="3" second="15"/>
    <MUL first="14" second="18"/>
    <ADD first="1" second="14"/>
    <MUL target="14" first="8" second="17"/>
    <ADD target="18" first="13" second="16"/>
    <MUL first="14" second="18"/>
    <ADD target="15" first="3" second="14"/>
    <MUL target="14" first="15" second="3"/>
    <CMP first="4" second="14"/>
    <JNGR to="else2"/>
    <ADD first="10" second="19"/>
    <LABEL name="else2"/>
    <MOVE target="3" source="15"/>
    <ADD first="12" second="19"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <ABS target="14" source="1"/>
  <MUL first="14" second="20"/>
  <CONV register="14" to="int"/>
  <ADD first="14" second="10"/>
  <RETURN from="r14"/>

  <LABEL name="force"/>
  <LOAD register="21" index="1"/>
  <LOAD register="22" index="2"/>
  <LOAD register="23" index="3"/>
  <MUL target="14" first="21" second="21"/>
  <MUL first="14" second="21"/>
  <SUB target="14" first="21" second="14"/>
  <MUL target="18" first="24" second="22"/>
  <SUB first="14" second="18"/>
  <ADD first="14" second="23"/>
  <RETURN from="r14"/>
</XMLVM>
