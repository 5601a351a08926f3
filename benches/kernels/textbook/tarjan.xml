<!-- Counts the strongly connected components of n random digraphs with Tarjan's algorithm. -->
<XMLVM>
  <REGISTERS names="n TARGET ORDER LOW STACK WAITING seed total graph e t1 v found e_end w t2"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <ALLOC pointer="TARGET" length="#1200" type="int32"/>
  <ALLOC pointer="ORDER" length="#600" type="int32"/>
  <ALLOC pointer="LOW" length="#600" type="int32"/>
  <ALLOC pointer="STACK" length="#600" type="int32"/>
  <ALLOC pointer="WAITING" length="#600" type="int32"/>
  <!-- m10 holds counter. -->
  <STORE to="m10" from="#0"/>
  <!-- m11 holds top. -->
  <STORE to="m11" from="#0"/>
  <MOVE target="seed" source="#1972"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="graph" source="#0"/>
  <CMP first="graph" second="n"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <MOVE target="e" source="#0"/>
    <CMP first="e" second="#1200"/>
    <JNLT to="done2"/>
    <LABEL name="loop2"/>
      <MUL target="t1" first="seed" second="#48271"/>
      <MOD target="seed" first="t1" second="#2147483647"/>
      <MOD target="t1" first="seed" second="#600"/>
      <STORE topointed="TARGET" offset="e" from="t1"/>
      <ADD first="e" second="#1"/>
      <CMP first="e" second="#1200"/>
      <JLT to="loop2"/>
    <LABEL name="done2"/>
    <MOVE target="v" source="#0"/>
    <CMP first="v" second="#600"/>
    <JNLT to="done3"/>
    <LABEL name="loop3"/>
      <STORE topointed="ORDER" offset="v" from="#0"/>
      <ADD first="v" second="#1"/>
      <CMP first="v" second="#600"/>
      <JLT to="loop3"/>
    <LABEL name="done3"/>
    <STORE to="m10" from="#0"/>
    <MOVE target="v" source="#0"/>
    <CMP first="v" second="#600"/>
    <JNLT to="done4"/>
    <LABEL name="loop4"/>
      <LOAD register="t1" pointer="ORDER" offset="v"/>
      <CMP first="t1" second="#0"/>
      <JNEQ to="end5"/>
        <LOCALCALL name="visit" to="t1"><PARAM to="v" from="v"/></LOCALCALL>
        <ADD first="total" second="t1"/>
      <LABEL name="end5"/>
      <ADD first="v" second="#1"/>
      <CMP first="v" second="#600"/>
      <JLT to="loop4"/>
    <LABEL name="done4"/>
    <ADD first="graph" second="#1"/>
    <CMP first="graph" second="n"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="visit"/>
  <MOVE target="found" source="#0"/>
  <LOAD register="t1" index="m10"/>
  <ADD first="t1" second="#1"/>
  <STORE to="m10" from="t1"/>
  <LOAD register="t1" index="m10"/>
  <STORE topointed="ORDER" offset="v" from="t1"/>
  <LOAD register="t1" index="m10"/>
  <STORE topointed="LOW" offset="v" from="t1"/>
  <LOAD register="t1" index="m11"/>
  <STORE topointed="STACK" offset="t1" from="v"/>
  <LOAD register="t1" index="m11"/>
  <ADD first="t1" second="#1"/>
  <STORE to="m11" from="t1"/>
  <STORE topointed="WAITING" offset="v" from="#1"/>
  <MUL target="e" first="#2" second="v"/>
  <MUL target="t1" first="#2" second="v"/>
  <ADD target="e_end" first="t1" second="#2"/>
  <CMP first="e" second="e_end"/>
  <JNLT to="done6"/>
  <LABEL name="loop6"/>
    <LOAD register="w" pointer="TARGET" offset="e"/>
    <LOAD register="t1" pointer="ORDER" offset="w"/>
    <CMP first="t1" second="#0"/>
    <JNEQ to="else7"/>
      <LOCALCALL name="visit" to="t1"><PARAM to="v" from="w"/></LOCALCALL>
      <ADD first="found" second="t1"/>
      <LOAD register="t1" pointer="LOW" offset="w"/>
      <LOAD register="t2" pointer="LOW" offset="v"/>
      <CMP first="t1" second="t2"/>
      <JNLT to="end8"/>
        <LOAD register="t1" pointer="LOW" offset="w"/>
        <STORE topointed="LOW" offset="v" from="t1"/>
      <LABEL name="end8"/>
      <JMP to="end7"/>
    <LABEL name="else7"/>
      <LOAD register="t1" pointer="WAITING" offset="w"/>
      <CMP first="t1" second="#1"/>
      <JNEQ to="end9"/>
      <LOAD register="t1" pointer="ORDER" offset="w"/>
      <LOAD register="t2" pointer="LOW" offset="v"/>
      <CMP first="t1" second="t2"/>
      <JNLT to="end9"/>
        <LOAD register="t1" pointer="ORDER" offset="w"/>
        <STORE topointed="LOW" offset="v" from="t1"/>
      <LABEL name="end9"/>
    <LABEL name="end7"/>
    <ADD first="e" second="#1"/>
    <CMP first="e" second="e_end"/>
    <JLT to="loop6"/>
  <LABEL name="done6"/>
  <LOAD register="t1" pointer="LOW" offset="v"/>
  <LOAD register="t2" pointer="ORDER" offset="v"/>
  <CMP first="t1" second="t2"/>
  <JNEQ to="end10"/>
    <LABEL name="loop11"/>
      <LOAD register="t1" pointer="WAITING" offset="v"/>
      <CMP first="t1" second="#1"/>
      <JNEQ to="done11"/>
      <LOAD register="t1" index="m11"/>
      <SUB first="t1" second="#1"/>
      <STORE to="m11" from="t1"/>
      <LOAD register="t1" index="m11"/>
      <LOAD register="t1" pointer="STACK" offset="t1"/>
      <STORE topointed="WAITING" offset="t1" from="#0"/>
      <JMP to="loop11"/>
    <LABEL name="done11"/>
    <ADD first="found" second="#1"/>
  <LABEL name="end10"/>
  <RETURN from="found"/>
</XMLVM>
