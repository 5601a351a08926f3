<!-- n generations of Conway's Life on a 128 x 128 board, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">11</STORE>
  <LOAD register="4" index="10"/>
  <STORE to="11" type="int">1</STORE>
  <LOAD register="6" index="11"/>
  <STORE to="12" type="int">129</STORE>
  <LOAD register="7" index="12"/>
  <STORE to="13" type="int">48271</STORE>
  <LOAD register="9" index="13"/>
  <STORE to="14" type="int">2147483647</STORE>
  <LOAD register="11" index="14"/>
  <STORE to="15" type="int">3</STORE>
  <LOAD register="13" index="15"/>
  <STORE to="16" type="int">2</STORE>
  <LOAD register="14" index="16"/>
  <STORE to="17" type="int">130</STORE>
  <LOAD register="15" index="17"/>
  <STORE to="18" type="int">0</STORE>
  <LOAD register="18" index="18"/>
  <STORE to="19" type="int">131</STORE>
  <LOAD register="23" index="19"/>
  <STORE to="20" type="int">16900</STORE>
  <LOAD register="25" index="20"/>
  <INPUT name="n" type="int" to="r0" default="2"/>
  <STORE to="9" type="index">m100</STORE>
  <LOAD register="1" index="9"/>
  <FILL to="m100-m16999" value="#0"/>
  <STORE to="9" type="index">m17000</STORE>
  <LOAD register="2" index="9"/>
  <FILL to="m17000-m33899" value="#0"/>
  <MOVE target="3" source="4"/>
  <MOVE target="5" source="6"/>
  <LABEL name="loop1"/>
    <CMP first="7" second="5"/>
    <JNGR to="done1"/>
    <MOVE target="8" source="6"/>
    <LABEL name="loop2"/>
      <CMP first="7" second="8"/>
      <JNGR to="done2"/>
      <MUL target="10" first="3" second="9"/>
      <DIV result="12" rest="3" first="10" second="11"/>
      <DIV result="12" rest="10" first="3" second="13"/>
      <DIV result="10" first="10" second="14"/>
      <MUL target="16" first="5" second="15"/>
      <ADD first="16" second="8"/>
      <ADD target="16" first="1" second="16"/>
      <STORE topointed="16" from="10"/>
      <ADD first="8" second="6"/>
      <JGR to="loop2"/>
    <LABEL name="done2"/>
    <ADD first="5" second="6"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="17" source="18"/>
  <MOVE target="19" source="18"/>
  <LABEL name="loop3"/>
    <CMP first="0" second="19"/>
    <JNGR to="done3"/>
    <MOVE target="5" source="6"/>
    <LABEL name="loop4"/>
      <CMP first="7" second="5"/>
      <JNGR to="done4"/>
      <MUL target="10" first="5" second="15"/>
      <ADD target="20" first="10" second="6"/>
      <MUL target="16" first="5" second="15"/>
      <ADD target="21" first="16" second="7"/>
      <LABEL name="loop5"/>
        <CMP first="21" second="20"/>
        <JNGR to="done5"/>
        <SUB target="10" first="20" second="23"/>
        <ADD target="10" first="1" second="10"/>
        <LOAD register="10" pointer="10"/>
        <SUB target="16" first="20" second="15"/>
        <ADD target="16" first="1" second="16"/>
        <LOAD register="16" pointer="16"/>
        <ADD first="10" second="16"/>
        <SUB target="16" first="20" second="7"/>
        <ADD target="16" first="1" second="16"/>
        <LOAD register="16" pointer="16"/>
        <ADD first="10" second="16"/>
        <SUB target="16" first="20" second="6"/>
        <ADD target="16" first="1" second="16"/>
        <LOAD register="16" pointer="16"/>
        <ADD target="22" first="10" second="16"/>
        <ADD target="10" first="20" second="6"/>
        <ADD target="10" first="1" second="10"/>
        <LOAD register="10" pointer="10"/>
        <ADD target="10" first="22" second="10"/>
        <ADD target="16" first="20" second="7"/>
        <ADD target="16" first="1" second="16"/>
        <LOAD register="16" pointer="16"/>
        <ADD first="10" second="16"/>
        <ADD target="16" first="20" second="15"/>
        <ADD target="16" first="1" second="16"/>
        <LOAD register="16" pointer="16"/>
        <ADD first="10" second="16"/>
        <ADD target="16" first="20" second="23"/>
        <ADD target="16" first="1" second="16"/>
        <LOAD register="16" pointer="16"/>
        <ADD target="22" first="10" second="16"/>
        <MOVE target="24" source="18"/>
        <CMP first="22" second="13"/>
        <JNEQ to="else6"/>
        <MOVE target="24" source="6"/>
        <LABEL name="else6"/>
        <CMP first="22" second="14"/>
        <JNEQ to="else7"/>
        <ADD target="10" first="1" second="20"/>
        <LOAD register="24" pointer="10"/>
        <LABEL name="else7"/>
        <ADD target="10" first="2" second="20"/>
        <STORE topointed="10" from="24"/>
        <ADD first="17" second="24"/>
        <ADD first="20" second="6"/>
        <JMP to="loop5"/>
      <LABEL name="done5"/>
      <ADD first="5" second="6"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <MOVE target="20" source="18"/>
    <LABEL name="loop8"/>
      <CMP first="25" second="20"/>
      <JNGR to="done8"/>
      <ADD target="10" first="2" second="20"/>
      <LOAD register="10" pointer="10"/>
      <ADD target="16" first="1" second="20"/>
      <STORE topointed="16" from="10"/>
      <ADD first="20" second="6"/>
      <JGR to="loop8"/>
    <LABEL name="done8"/>
    <ADD first="19" second="6"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <RETURN from="r17"/>
</XMLVM>
