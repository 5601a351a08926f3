<!-- Breadth-first search from n sources in a pseudo-random graph of 20,000 nodes. -->
<XMLVM>
  <REGISTERS names="n FIRST EDGE DIST QUEUE x edges i t1 degree e total source head tail u d e_end v"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="FIRST" source="#m100"/>
  <FILL to="m100-m20100" value="#0"/>
  <MOVE target="EDGE" source="#m20101"/>
  <FILL to="m20101-m180100" value="#0"/>
  <MOVE target="DIST" source="#m180101"/>
  <FILL to="m180101-m200100" value="#0"/>
  <MOVE target="QUEUE" source="#m200101"/>
  <FILL to="m200101-m220100" value="#0"/>
  <MOVE target="x" source="#1"/>
  <MOVE target="edges" source="#0"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="#20000"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <MUL target="t1" first="x" second="#48271"/>
    <MOD target="x" first="t1" second="#2147483647"/>
    <MOD target="t1" first="x" second="#7"/>
    <ADD target="degree" first="t1" second="#2"/>
    <MOVE target="e" source="#0"/>
    <CMP first="e" second="degree"/>
    <JNLT to="done2"/>
    <LABEL name="loop2"/>
      <MUL target="t1" first="x" second="#48271"/>
      <MOD target="x" first="t1" second="#2147483647"/>
      <MOD target="t1" first="x" second="#20000"/>
      <STORE topointed="EDGE" offset="edges" from="t1"/>
      <ADD first="edges" second="#1"/>
      <ADD first="e" second="#1"/>
      <CMP first="e" second="degree"/>
      <JLT to="loop2"/>
    <LABEL name="done2"/>
    <ADD target="t1" first="i" second="#1"/>
    <STORE topointed="FIRST" offset="t1" from="edges"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#20000"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="n"/>
  <JNLT to="done3"/>
  <LABEL name="loop3"/>
    <LOCALCALL name="search" to="t1"><PARAM to="source" from="i"/></LOCALCALL>
    <ADD first="total" second="t1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="loop3"/>
  <LABEL name="done3"/>
  <RETURN from="total"/>

  <LABEL name="search"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="#20000"/>
  <JNLT to="done4"/>
  <LABEL name="loop4"/>
    <STORE topointed="DIST" offset="i" from="#-1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#20000"/>
    <JLT to="loop4"/>
  <LABEL name="done4"/>
  <STORE topointed="DIST" offset="source" from="#0"/>
  <STORE to="200101" from="source"/>
  <MOVE target="head" source="#0"/>
  <MOVE target="tail" source="#1"/>
  <MOVE target="total" source="#0"/>
  <CMP first="head" second="tail"/>
  <JNLT to="done5"/>
  <LABEL name="loop5"/>
    <LOAD register="u" pointer="QUEUE" offset="head"/>
    <ADD first="head" second="#1"/>
    <LOAD register="t1" pointer="DIST" offset="u"/>
    <ADD target="d" first="t1" second="#1"/>
    <LOAD register="e" pointer="FIRST" offset="u"/>
    <ADD target="t1" first="u" second="#1"/>
    <LOAD register="e_end" pointer="FIRST" offset="t1"/>
    <CMP first="e" second="e_end"/>
    <JNLT to="done6"/>
    <LABEL name="loop6"/>
      <LOAD register="v" pointer="EDGE" offset="e"/>
      <LOAD register="t1" pointer="DIST" offset="v"/>
      <CMP first="t1" second="#0"/>
      <JNLT to="else7"/>
      <STORE topointed="DIST" offset="v" from="d"/>
      <ADD first="total" second="d"/>
      <STORE topointed="QUEUE" offset="tail" from="v"/>
      <ADD first="tail" second="#1"/>
      <LABEL name="else7"/>
      <ADD first="e" second="#1"/>
      <CMP first="e" second="e_end"/>
      <JLT to="loop6"/>
    <LABEL name="done6"/>
    <CMP first="head" second="tail"/>
    <JLT to="loop5"/>
  <LABEL name="done5"/>
  <RETURN from="total"/>
</XMLVM>
