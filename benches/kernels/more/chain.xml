<!-- The cheapest order in which to multiply n matrices. -->
<XMLVM>
  <REGISTERS names="n DIM COST x i i_end t1 span j best k c t2 t3"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="30"/>
  <MOVE target="DIM" source="#m100"/>
  <FILL to="m100-m1100" value="#0"/>
  <MOVE target="COST" source="#m1101"/>
  <FILL to="m1101-m1001100" value="#0"/>
  <MOVE target="x" source="#3"/>
  <MOVE target="i" source="#0"/>
  <ADD target="i_end" first="n" second="#1"/>
  <CMP first="i" second="i_end"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <MUL target="t1" first="x" second="#48271"/>
    <MOD target="x" first="t1" second="#2147483647"/>
    <MOD target="t1" first="x" second="#90"/>
    <ADD first="t1" second="#10"/>
    <STORE topointed="DIM" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="i_end"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="span" source="#1"/>
  <CMP first="span" second="n"/>
  <JNLT to="done2"/>
  <LABEL name="loop2"/>
    <MOVE target="i" source="#0"/>
    <SUB target="i_end" first="n" second="span"/>
    <CMP first="i" second="i_end"/>
    <JNLT to="done3"/>
    <LABEL name="loop3"/>
      <ADD target="j" first="i" second="span"/>
      <MOVE target="best" source="#2000000000"/>
      <MOVE target="k" source="i"/>
      <CMP first="k" second="j"/>
      <JNLT to="done4"/>
      <LABEL name="loop4"/>
        <MUL target="t1" first="i" second="n"/>
        <ADD first="t1" second="k"/>
        <LOAD register="t1" pointer="COST" offset="t1"/>
        <ADD target="t2" first="k" second="#1"/>
        <MUL first="t2" second="n"/>
        <ADD first="t2" second="j"/>
        <LOAD register="t2" pointer="COST" offset="t2"/>
        <ADD first="t1" second="t2"/>
        <LOAD register="t2" pointer="DIM" offset="i"/>
        <ADD target="t3" first="k" second="#1"/>
        <LOAD register="t3" pointer="DIM" offset="t3"/>
        <MUL first="t2" second="t3"/>
        <ADD target="t3" first="j" second="#1"/>
        <LOAD register="t3" pointer="DIM" offset="t3"/>
        <MUL first="t2" second="t3"/>
        <ADD target="c" first="t1" second="t2"/>
        <CMP first="c" second="best"/>
        <JNLT to="else5"/>
        <MOVE target="best" source="c"/>
        <LABEL name="else5"/>
        <ADD first="k" second="#1"/>
        <CMP first="k" second="j"/>
        <JLT to="loop4"/>
      <LABEL name="done4"/>
      <MUL target="t1" first="i" second="n"/>
      <ADD first="t1" second="j"/>
      <STORE topointed="COST" offset="t1" from="best"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="i_end"/>
      <JLT to="loop3"/>
    <LABEL name="done3"/>
    <ADD first="span" second="#1"/>
    <CMP first="span" second="n"/>
    <JLT to="loop2"/>
  <LABEL name="done2"/>
  <SUB target="t1" first="n" second="#1"/>
  <LOAD register="t1" pointer="COST" offset="t1"/>
  <RETURN from="t1"/>
</XMLVM>
