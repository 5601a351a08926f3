<!-- Adds or removes n pseudo-random keys in a chained hash set. -->
<XMLVM>
  <REGISTERS names="n HEAD KEY LINK i t1 spare size total x key bucket before node"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="3000"/>
  <MOVE target="HEAD" source="#m100"/>
  <FILL to="m100-m16480" value="#0"/>
  <MOVE target="KEY" source="#m16481"/>
  <FILL to="m16481-m82017" value="#0"/>
  <MOVE target="LINK" source="#m82018"/>
  <FILL to="m82018-m147554" value="#0"/>
  <MOVE target="i" source="#1"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="#65536"/>
    <JNLT to="done1"/>
    <ADD target="t1" first="i" second="#1"/>
    <STORE topointed="LINK" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="spare" source="#1"/>
  <MOVE target="size" source="#0"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="x" source="#13"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="i" second="n"/>
    <JNLT to="done2"/>
    <MUL target="t1" first="x" second="#48271"/>
    <MOD target="x" first="t1" second="#2147483647"/>
    <MOD target="t1" first="x" second="#65536"/>
    <MUL target="key" first="t1" second="#7919"/>
    <MOD target="bucket" first="key" second="#16381"/>
    <MOVE target="before" source="#0"/>
    <LOAD register="node" pointer="HEAD" offset="bucket"/>
    <LABEL name="loop3"/>
      <CMP first="node" second="#0"/>
      <JEQ to="done3"/>
      <LOAD register="t1" pointer="KEY" offset="node"/>
      <CMP first="t1" second="key"/>
      <JEQ to="done3"/>
      <MOVE target="before" source="node"/>
      <LOAD register="node" pointer="LINK" offset="node"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <CMP first="node" second="#0"/>
    <JNEQ to="else4"/>
    <MOVE target="node" source="spare"/>
    <LOAD register="spare" pointer="LINK" offset="node"/>
    <STORE topointed="KEY" offset="node" from="key"/>
    <LOAD register="t1" pointer="HEAD" offset="bucket"/>
    <STORE topointed="LINK" offset="node" from="t1"/>
    <STORE topointed="HEAD" offset="bucket" from="node"/>
    <ADD first="size" second="#1"/>
    <JMP to="end4"/>
    <LABEL name="else4"/>
    <CMP first="before" second="#0"/>
    <JNEQ to="else5"/>
    <LOAD register="t1" pointer="LINK" offset="node"/>
    <STORE topointed="HEAD" offset="bucket" from="t1"/>
    <JMP to="end5"/>
    <LABEL name="else5"/>
    <LOAD register="t1" pointer="LINK" offset="node"/>
    <STORE topointed="LINK" offset="before" from="t1"/>
    <LABEL name="end5"/>
    <STORE topointed="LINK" offset="node" from="spare"/>
    <MOVE target="spare" source="node"/>
    <SUB first="size" second="#1"/>
    <LABEL name="end4"/>
    <ADD first="total" second="size"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <RETURN from="total"/>
</XMLVM>
