<!-- Shortest paths from n sources in a pseudo-random graph, with a binary heap. -->
<XMLVM>
  <REGISTERS names="n TO WEIGHT DIST COST NODE x e t1 total source i size cost node d u e_end v w parent hole child t2"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="TO" source="#m100"/>
  <FILL to="m100-m50099" value="#0"/>
  <MOVE target="WEIGHT" source="#m50100"/>
  <FILL to="m50100-m100099" value="#0"/>
  <MOVE target="DIST" source="#m100100"/>
  <FILL to="m100100-m110099" value="#0"/>
  <MOVE target="COST" source="#m110100"/>
  <FILL to="m110100-m160101" value="#0"/>
  <MOVE target="NODE" source="#m160102"/>
  <FILL to="m160102-m210103" value="#0"/>
  <MOVE target="x" source="#7"/>
  <MOVE target="e" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="e" second="#50000"/>
    <JNLT to="done1"/>
    <MUL target="t1" first="x" second="#48271"/>
    <MOD target="x" first="t1" second="#2147483647"/>
    <MOD target="t1" first="x" second="#10000"/>
    <STORE topointed="TO" offset="e" from="t1"/>
    <DIV result="t1" first="x" second="#10000"/>
    <MOD first="t1" second="#100"/>
    <ADD first="t1" second="#1"/>
    <STORE topointed="WEIGHT" offset="e" from="t1"/>
    <ADD first="e" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="source" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="source" second="n"/>
    <JNLT to="done2"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop3"/>
      <CMP first="i" second="#10000"/>
      <JNLT to="done3"/>
      <STORE topointed="DIST" offset="i" from="#1000000"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <STORE topointed="DIST" offset="source" from="#0"/>
    <MOVE target="size" source="#1"/>
    <LOCALCALL name="push"><PARAM to="size" from="size"/><PARAM to="cost" from="#0"/><PARAM to="node" from="source"/></LOCALCALL>
    <LABEL name="loop4"/>
      <CMP first="size" second="#0"/>
      <JNGR to="done4"/>
      <LOAD register="d" index="110101"/>
      <LOAD register="u" index="160103"/>
      <LOCALCALL name="pop"><PARAM to="size" from="size"/></LOCALCALL>
      <SUB first="size" second="#1"/>
      <LOAD register="t1" pointer="DIST" offset="u"/>
      <CMP first="d" second="t1"/>
      <JNEQ to="else5"/>
      <ADD first="total" second="d"/>
      <MUL target="e" first="u" second="#5"/>
      <MUL target="t1" first="u" second="#5"/>
      <ADD target="e_end" first="t1" second="#5"/>
      <LABEL name="loop6"/>
        <CMP first="e" second="e_end"/>
        <JNLT to="done6"/>
        <LOAD register="v" pointer="TO" offset="e"/>
        <LOAD register="t1" pointer="WEIGHT" offset="e"/>
        <ADD target="w" first="d" second="t1"/>
        <LOAD register="t1" pointer="DIST" offset="v"/>
        <CMP first="w" second="t1"/>
        <JNLT to="else7"/>
        <STORE topointed="DIST" offset="v" from="w"/>
        <ADD first="size" second="#1"/>
        <LOCALCALL name="push"><PARAM to="size" from="size"/><PARAM to="cost" from="w"/><PARAM to="node" from="v"/></LOCALCALL>
        <LABEL name="else7"/>
        <ADD first="e" second="#1"/>
        <JMP to="loop6"/>
      <LABEL name="done6"/>
      <LABEL name="else5"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <ADD first="source" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <RETURN from="total"/>

  <LABEL name="push"/>
  <LABEL name="loop8"/>
    <CMP first="size" second="#1"/>
    <JNGR to="done8"/>
    <DIV result="parent" first="size" second="#2"/>
    <LOAD register="t1" pointer="COST" offset="parent"/>
    <CMP first="t1" second="cost"/>
    <JNGR to="done8"/>
    <LOAD register="t1" pointer="COST" offset="parent"/>
    <STORE topointed="COST" offset="size" from="t1"/>
    <LOAD register="t1" pointer="NODE" offset="parent"/>
    <STORE topointed="NODE" offset="size" from="t1"/>
    <MOVE target="size" source="parent"/>
    <JMP to="loop8"/>
  <LABEL name="done8"/>
  <STORE topointed="COST" offset="size" from="cost"/>
  <STORE topointed="NODE" offset="size" from="node"/>
  <RETURN/>

  <LABEL name="pop"/>
  <LOAD register="cost" pointer="COST" offset="size"/>
  <LOAD register="node" pointer="NODE" offset="size"/>
  <MOVE target="hole" source="#1"/>
  <MOVE target="child" source="#2"/>
  <LABEL name="loop10"/>
    <CMP first="child" second="size"/>
    <JNLT to="done10"/>
    <ADD target="t1" first="child" second="#1"/>
    <LOAD register="t1" pointer="COST" offset="t1"/>
    <LOAD register="t2" pointer="COST" offset="child"/>
    <CMP first="t1" second="t2"/>
    <JNLT to="else11"/>
    <ADD first="child" second="#1"/>
    <LABEL name="else11"/>
    <LOAD register="t1" pointer="COST" offset="child"/>
    <CMP first="cost" second="t1"/>
    <JNGR to="done10"/>
    <LOAD register="t1" pointer="COST" offset="child"/>
    <STORE topointed="COST" offset="hole" from="t1"/>
    <LOAD register="t1" pointer="NODE" offset="child"/>
    <STORE topointed="NODE" offset="hole" from="t1"/>
    <MOVE target="hole" source="child"/>
    <ADD target="child" first="hole" second="hole"/>
    <JMP to="loop10"/>
  <LABEL name="done10"/>
  <STORE topointed="COST" offset="hole" from="cost"/>
  <STORE topointed="NODE" offset="hole" from="node"/>
  <RETURN/>
</XMLVM>
