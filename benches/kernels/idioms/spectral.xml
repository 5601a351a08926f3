<!-- The spectral norm of an n x n matrix given by a function, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">0</STORE>
  <STORE to="11" type="double">1.0</STORE>
  <STORE to="12" type="int">1</STORE>
  <STORE to="13" type="int">20</STORE>
  <STORE to="14" type="double">0.0</STORE>
  <STORE to="15" type="double">1000000000.0</STORE>
  <STORE to="16" type="double">0.5</STORE>
  <STORE to="17" type="int">2</STORE>
  <INPUT name="n" type="int" to="r0" default="10"/>
  <STORE to="9" type="index">m100</STORE>
  <LOAD register="1" index="9"/>
  <FILL to="m100-m1099" value="#0.0"/>
  <STORE to="9" type="index">m1100</STORE>
  <LOAD register="2" index="9"/>
  <FILL to="m1100-m2099" value="#0.0"/>
  <STORE to="9" type="index">m2100</STORE>
  <LOAD register="3" index="9"/>
  <FILL to="m2100-m3099" value="#0.0"/>
  <LOAD register="4" index="10"/>
  <LABEL name="loop1"/>
    <CMP first="0" second="4"/>
    <JNGR to="done1"/>
    <LOAD register="5" index="11"/>
    <ADD target="6" first="2" second="4"/>
    <STORE topointed="6" from="5"/>
    <LOAD register="5" index="12"/>
    <ADD first="4" second="5"/>
    <JGR to="loop1"/>
  <LABEL name="done1"/>
  <LOAD register="7" index="10"/>
  <LOAD register="8" index="13"/>
  <LABEL name="loop2"/>
    <CMP first="8" second="7"/>
    <JNGR to="done2"/>
    <LOAD register="4" index="10"/>
    <LABEL name="loop3"/>
      <CMP first="0" second="4"/>
      <JNGR to="done3"/>
      <ADD target="5" first="2" second="4"/>
      <LOAD register="5" pointer="5"/>
      <ADD target="6" first="1" second="4"/>
      <STORE topointed="6" from="5"/>
      <LOAD register="5" index="12"/>
      <ADD first="4" second="5"/>
      <JGR to="loop3"/>
    <LABEL name="done3"/>
    <LOAD register="4" index="10"/>
    <LABEL name="loop4"/>
      <CMP first="0" second="4"/>
      <JNGR to="done4"/>
      <LOAD register="9" index="14"/>
      <LOAD register="10" index="10"/>
      <LABEL name="loop5"/>
        <CMP first="0" second="10"/>
        <JNGR to="done5"/>
        <LOCALCALL name="entry" to="r5"><PARAM from="4"/><PARAM from="10"/></LOCALCALL>
        <ADD target="6" first="1" second="10"/>
        <LOAD register="6" pointer="6"/>
        <MUL first="5" second="6"/>
        <ADD first="9" second="5"/>
        <LOAD register="5" index="12"/>
        <ADD first="10" second="5"/>
        <JGR to="loop5"/>
      <LABEL name="done5"/>
      <ADD target="5" first="3" second="4"/>
      <STORE topointed="5" from="9"/>
      <LOAD register="5" index="12"/>
      <ADD first="4" second="5"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <LOAD register="4" index="10"/>
    <LABEL name="loop6"/>
      <CMP first="0" second="4"/>
      <JNGR to="done6"/>
      <LOAD register="9" index="14"/>
      <LOAD register="10" index="10"/>
      <LABEL name="loop7"/>
        <CMP first="0" second="10"/>
        <JNGR to="done7"/>
        <LOCALCALL name="entry" to="r5"><PARAM from="10"/><PARAM from="4"/></LOCALCALL>
        <ADD target="6" first="3" second="10"/>
        <LOAD register="6" pointer="6"/>
        <MUL first="5" second="6"/>
        <ADD first="9" second="5"/>
        <LOAD register="5" index="12"/>
        <ADD first="10" second="5"/>
        <JGR to="loop7"/>
      <LABEL name="done7"/>
      <ADD target="5" first="2" second="4"/>
      <STORE topointed="5" from="9"/>
      <LOAD register="5" index="12"/>
      <ADD first="4" second="5"/>
      <JMP to="loop6"/>
    <LABEL name="done6"/>
    <LOAD register="5" index="12"/>
    <ADD first="7" second="5"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <LOAD register="11" index="14"/>
  <LOAD register="12" index="14"/>
  <LOAD register="4" index="10"/>
  <LABEL name="loop8"/>
    <CMP first="0" second="4"/>
    <JNGR to="done8"/>
    <ADD target="5" first="1" second="4"/>
    <LOAD register="5" pointer="5"/>
    <ADD target="6" first="2" second="4"/>
    <LOAD register="6" pointer="6"/>
    <MUL first="5" second="6"/>
    <ADD first="11" second="5"/>
    <ADD target="5" first="1" second="4"/>
    <LOAD register="5" pointer="5"/>
    <ADD target="6" first="1" second="4"/>
    <LOAD register="6" pointer="6"/>
    <MUL first="5" second="6"/>
    <ADD first="12" second="5"/>
    <LOAD register="5" index="12"/>
    <ADD first="4" second="5"/>
    <JGR to="loop8"/>
  <LABEL name="done8"/>
  <DIV result="5" first="11" second="12"/>
  <SQRT target="5" source="5"/>
  <LOAD register="6" index="15"/>
  <MUL first="5" second="6"/>
  <LOAD register="6" index="16"/>
  <ADD first="5" second="6"/>
  <CONV register="5" to="int"/>
  <RETURN from="r5"/>

  <LABEL name="entry"/>
  <LOAD register="13" index="1"/>
  <LOAD register="14" index="2"/>
  <LOAD register="5" index="11"/>
  <ADD target="6" first="13" second="14"/>
  <ADD target="15" first="13" second="14"/>
  <LOAD register="16" index="12"/>
  <ADD first="15" second="16"/>
  <MUL first="6" second="15"/>
  <LOAD register="15" index="17"/>
  <DIV result="6" first="6" second="15"/>
  <ADD first="6" second="13"/>
  <LOAD register="15" index="12"/>
  <ADD first="6" second="15"/>
  <CONV register="6" to="double"/>
  <DIV result="5" first="5" second="6"/>
  <RETURN from="r5"/>
</XMLVM>
