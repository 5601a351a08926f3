<!-- Counts the placements of n queens by backtracking. -->
<XMLVM>
  <REGISTERS names="n COL UP DOWN row t1 count c"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="6"/>
  <MOVE target="COL" source="#m100"/>
  <FILL to="m100-m131" value="#0"/>
  <MOVE target="UP" source="#m132"/>
  <FILL to="m132-m195" value="#0"/>
  <MOVE target="DOWN" source="#m196"/>
  <FILL to="m196-m259" value="#0"/>
  <LOCALCALL name="place" to="t1"><PARAM to="row" from="#0"/><PARAM to="n" from="n"/></LOCALCALL>
  <RETURN from="t1"/>

  <LABEL name="place"/>
  <CMP first="row" second="n"/>
  <JNEQ to="else1"/>
  <RETURN from="#1"/>
  <LABEL name="else1"/>
  <MOVE target="count" source="#0"/>
  <MOVE target="c" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="c" second="n"/>
    <JNLT to="done2"/>
    <LOAD register="t1" pointer="COL" offset="c"/>
    <CMP first="t1" second="#0"/>
    <JNEQ to="else3"/>
    <ADD target="t1" first="row" second="c"/>
    <LOAD register="t1" pointer="UP" offset="t1"/>
    <CMP first="t1" second="#0"/>
    <JNEQ to="else3"/>
    <SUB target="t1" first="row" second="c"/>
    <ADD first="t1" second="n"/>
    <LOAD register="t1" pointer="DOWN" offset="t1"/>
    <CMP first="t1" second="#0"/>
    <JNEQ to="else3"/>
    <STORE topointed="COL" offset="c" from="#1"/>
    <ADD target="t1" first="row" second="c"/>
    <STORE topointed="UP" offset="t1" from="#1"/>
    <SUB target="t1" first="row" second="c"/>
    <ADD first="t1" second="n"/>
    <STORE topointed="DOWN" offset="t1" from="#1"/>
    <ADD target="t1" first="row" second="#1"/>
    <LOCALCALL name="place" to="t1"><PARAM to="row" from="t1"/><PARAM to="n" from="n"/></LOCALCALL>
    <ADD first="count" second="t1"/>
    <STORE topointed="COL" offset="c" from="#0"/>
    <ADD target="t1" first="row" second="c"/>
    <STORE topointed="UP" offset="t1" from="#0"/>
    <SUB target="t1" first="row" second="c"/>
    <ADD first="t1" second="n"/>
    <STORE topointed="DOWN" offset="t1" from="#0"/>
    <LABEL name="else3"/>
    <ADD first="c" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <RETURN from="count"/>
</XMLVM>
