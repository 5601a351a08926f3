<!-- Counts the clusters of n random bond percolation grids, with a union-find forest. -->
<XMLVM>
  <REGISTERS names="n PARENT SIZE seed total trial i clusters row col site t1 u v a b t2"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <MOVE target="PARENT" source="#m100"/>
  <FILL to="m100-m4195" value="#0"/>
  <MOVE target="SIZE" source="#m4196"/>
  <FILL to="m4196-m8291" value="#0"/>
  <MOVE target="seed" source="#2024"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="trial" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="trial" second="n"/>
    <JNLT to="done1"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="i" second="#4096"/>
      <JNLT to="done2"/>
      <STORE topointed="PARENT" offset="i" from="i"/>
      <STORE topointed="SIZE" offset="i" from="#1"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <MOVE target="clusters" source="#4096"/>
    <MOVE target="row" source="#0"/>
    <LABEL name="loop3"/>
      <CMP first="row" second="#64"/>
      <JNLT to="done3"/>
      <MOVE target="col" source="#0"/>
      <LABEL name="loop4"/>
        <CMP first="col" second="#64"/>
        <JNLT to="done4"/>
        <MUL target="t1" first="row" second="#64"/>
        <ADD target="site" first="t1" second="col"/>
        <MUL target="t1" first="seed" second="#16807"/>
        <MOD target="seed" first="t1" second="#2147483647"/>
        <ADD target="t1" first="col" second="#1"/>
        <CMP first="t1" second="#64"/>
        <JNLT to="end5"/>
        <MOD target="t1" first="seed" second="#100"/>
        <CMP first="t1" second="#50"/>
        <JNLT to="end5"/>
          <ADD target="t1" first="site" second="#1"/>
          <LOCALCALL name="unite" to="t1"><PARAM to="u" from="site"/><PARAM to="v" from="t1"/></LOCALCALL>
          <SUB first="clusters" second="t1"/>
        <LABEL name="end5"/>
        <MUL target="t1" first="seed" second="#16807"/>
        <MOD target="seed" first="t1" second="#2147483647"/>
        <ADD target="t1" first="row" second="#1"/>
        <CMP first="t1" second="#64"/>
        <JNLT to="end6"/>
        <MOD target="t1" first="seed" second="#100"/>
        <CMP first="t1" second="#50"/>
        <JNLT to="end6"/>
          <ADD target="t1" first="site" second="#64"/>
          <LOCALCALL name="unite" to="t1"><PARAM to="u" from="site"/><PARAM to="v" from="t1"/></LOCALCALL>
          <SUB first="clusters" second="t1"/>
        <LABEL name="end6"/>
        <ADD first="col" second="#1"/>
        <JMP to="loop4"/>
      <LABEL name="done4"/>
      <ADD first="row" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <ADD first="total" second="clusters"/>
    <ADD first="trial" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="find"/>
  <LABEL name="loop7"/>
    <LOAD register="t1" pointer="PARENT" offset="v"/>
    <CMP first="t1" second="v"/>
    <JEQ to="done7"/>
    <LOAD register="t1" pointer="PARENT" offset="v"/>
    <LOAD register="t1" pointer="PARENT" offset="t1"/>
    <STORE topointed="PARENT" offset="v" from="t1"/>
    <LOAD register="v" pointer="PARENT" offset="v"/>
    <JMP to="loop7"/>
  <LABEL name="done7"/>
  <RETURN from="v"/>

  <LABEL name="unite"/>
  <LOCALCALL name="find" to="a"><PARAM to="v" from="u"/></LOCALCALL>
  <LOCALCALL name="find" to="b"><PARAM to="v" from="v"/></LOCALCALL>
  <CMP first="a" second="b"/>
  <JNEQ to="end8"/>
    <RETURN from="#0"/>
  <LABEL name="end8"/>
  <LOAD register="t1" pointer="SIZE" offset="a"/>
  <LOAD register="t2" pointer="SIZE" offset="b"/>
  <CMP first="t1" second="t2"/>
  <JNLT to="else9"/>
    <STORE topointed="PARENT" offset="a" from="b"/>
    <LOAD register="t1" pointer="SIZE" offset="b"/>
    <LOAD register="t2" pointer="SIZE" offset="a"/>
    <ADD first="t1" second="t2"/>
    <STORE topointed="SIZE" offset="b" from="t1"/>
    <JMP to="end9"/>
  <LABEL name="else9"/>
    <STORE topointed="PARENT" offset="b" from="a"/>
    <LOAD register="t1" pointer="SIZE" offset="a"/>
    <LOAD register="t2" pointer="SIZE" offset="b"/>
    <ADD first="t1" second="t2"/>
    <STORE topointed="SIZE" offset="a" from="t1"/>
  <LABEL name="end9"/>
  <RETURN from="#1"/>
</XMLVM>
