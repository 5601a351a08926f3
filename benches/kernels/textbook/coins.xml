<!-- The fewest coins for every amount below 2,000, in each of n random coinages. -->
<XMLVM>
  <REGISTERS names="n COIN FEWEST seed total trial k t1 t2 amount best"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="COIN" source="#m100"/>
  <FILL to="m100-m107" value="#0"/>
  <MOVE target="FEWEST" source="#m108"/>
  <FILL to="m108-m2107" value="#0"/>
  <MOVE target="seed" source="#250"/>
  <MOVE target="total" source="#0"/>
  <STORE topointed="COIN" offset="#0" from="#1"/>
  <MOVE target="trial" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="trial" second="n"/>
    <JNLT to="done1"/>
    <MOVE target="k" source="#1"/>
    <LABEL name="loop2"/>
      <CMP first="k" second="#8"/>
      <JNLT to="done2"/>
      <MUL target="t1" first="seed" second="#16807"/>
      <MOD target="seed" first="t1" second="#2147483647"/>
      <SUB target="t1" first="k" second="#1"/>
      <LOAD register="t1" pointer="COIN" offset="t1"/>
      <ADD first="t1" second="#1"/>
      <MUL target="t2" first="#10" second="k"/>
      <MOD target="t2" first="seed" second="t2"/>
      <ADD first="t1" second="t2"/>
      <STORE topointed="COIN" offset="k" from="t1"/>
      <ADD first="k" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <MOVE target="amount" source="#1"/>
    <LABEL name="loop3"/>
      <CMP first="amount" second="#2000"/>
      <JNLT to="done3"/>
      <MOVE target="best" source="#2000"/>
      <MOVE target="k" source="#0"/>
      <LABEL name="loop4"/>
        <CMP first="k" second="#8"/>
        <JNLT to="done4"/>
        <LOAD register="t1" pointer="COIN" offset="k"/>
        <CMP first="t1" second="amount"/>
        <JNLE to="end5"/>
        <LOAD register="t1" pointer="COIN" offset="k"/>
        <SUB target="t1" first="amount" second="t1"/>
        <LOAD register="t1" pointer="FEWEST" offset="t1"/>
        <ADD first="t1" second="#1"/>
        <CMP first="t1" second="best"/>
        <JNLT to="end5"/>
          <LOAD register="t1" pointer="COIN" offset="k"/>
          <SUB target="t1" first="amount" second="t1"/>
          <LOAD register="t1" pointer="FEWEST" offset="t1"/>
          <ADD target="best" first="t1" second="#1"/>
        <LABEL name="end5"/>
        <ADD first="k" second="#1"/>
        <JMP to="loop4"/>
      <LABEL name="done4"/>
      <STORE topointed="FEWEST" offset="amount" from="best"/>
      <ADD first="total" second="best"/>
      <ADD first="amount" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <ADD first="trial" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>
</XMLVM>
