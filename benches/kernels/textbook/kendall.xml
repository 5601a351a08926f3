<!-- Kendall's rank correlation of n correlated pairs. -->
<XMLVM>
  <REGISTERS names="n X Y i t1 t2 concordant discordant j product t3 tau"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="100"/>
  <MOVE target="X" source="#m100"/>
  <FILL to="m100-m40099" value="#0.0"/>
  <MOVE target="Y" source="#m40100"/>
  <FILL to="m40100-m80099" value="#0.0"/>
  <!-- m10 holds seed. -->
  <STORE to="m10" from="#1938"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNLT to="done1"/>
    <LOCALCALL name="uniform" to="t1"/>
    <STORE topointed="X" offset="i" from="t1"/>
    <LOAD register="t1" pointer="X" offset="i"/>
    <MUL target="t1" first="#0.6" second="t1"/>
    <LOCALCALL name="uniform" to="t2"/>
    <MUL target="t2" first="#0.4" second="t2"/>
    <ADD first="t1" second="t2"/>
    <STORE topointed="Y" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="concordant" source="#0"/>
  <MOVE target="discordant" source="#0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="i" second="n"/>
    <JNLT to="done2"/>
    <ADD target="j" first="i" second="#1"/>
    <LABEL name="loop3"/>
      <CMP first="j" second="n"/>
      <JNLT to="done3"/>
      <LOAD register="t1" pointer="X" offset="i"/>
      <LOAD register="t2" pointer="X" offset="j"/>
      <SUB first="t1" second="t2"/>
      <LOAD register="t2" pointer="Y" offset="i"/>
      <LOAD register="t3" pointer="Y" offset="j"/>
      <SUB first="t2" second="t3"/>
      <MUL target="product" first="t1" second="t2"/>
      <CMP first="product" second="#0.0"/>
      <JNGR to="else4"/>
        <ADD first="concordant" second="#1"/>
        <JMP to="end4"/>
      <LABEL name="else4"/>
        <CMP first="product" second="#0.0"/>
        <JNLT to="end5"/>
          <ADD first="discordant" second="#1"/>
        <LABEL name="end5"/>
      <LABEL name="end4"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <SUB target="t1" first="concordant" second="discordant"/>
  <CONV target="t1" register="t1" to="double"/>
  <MUL target="t2" first="#0.5" second="n"/>
  <SUB target="t3" first="n" second="#1"/>
  <MUL first="t2" second="t3"/>
  <DIV result="tau" first="t1" second="t2"/>
  <MUL target="t1" first="tau" second="#1000000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>

  <LABEL name="uniform"/>
  <LOAD register="t1" index="m10"/>
  <MUL first="t1" second="#48271"/>
  <MOD first="t1" second="#2147483647"/>
  <STORE to="m10" from="t1"/>
  <LOAD register="t1" index="m10"/>
  <DIV first="t1" second="#2147483647.0"/>
  <RETURN from="t1"/>
</XMLVM>
