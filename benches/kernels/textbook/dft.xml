<!-- The magnitude spectrum of n samples by the direct discrete Fourier transform. -->
<XMLVM>
  <REGISTERS names="n X COSINE SINE angle c s term k t1 t2 i total re im phase"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="64"/>
  <ALLOC pointer="X" length="n" type="double"/>
  <ALLOC pointer="COSINE" length="n" type="double"/>
  <ALLOC pointer="SINE" length="n" type="double"/>
  <DIV result="angle" first="#6.283185307179586" second="n"/>
  <MOVE target="c" source="#0.0"/>
  <MOVE target="s" source="#0.0"/>
  <MOVE target="term" source="#1.0"/>
  <MOVE target="k" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="k" second="#30"/>
    <JNLT to="done1"/>
    <ADD first="c" second="term"/>
    <MUL target="t1" first="term" second="angle"/>
    <ADD target="t2" first="k" second="#1"/>
    <DIV result="term" first="t1" second="t2"/>
    <ADD first="s" second="term"/>
    <NEG target="t1" source="term"/>
    <MUL first="t1" second="angle"/>
    <ADD target="t2" first="k" second="#2"/>
    <DIV result="term" first="t1" second="t2"/>
    <ADD first="k" second="#2"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <STORE topointed="COSINE" offset="#0" from="#1.0"/>
  <MOVE target="i" source="#1"/>
  <LABEL name="loop2"/>
    <CMP first="i" second="n"/>
    <JNLT to="done2"/>
    <SUB target="t1" first="i" second="#1"/>
    <LOAD register="t1" pointer="COSINE" offset="t1"/>
    <MUL first="t1" second="c"/>
    <SUB target="t2" first="i" second="#1"/>
    <LOAD register="t2" pointer="SINE" offset="t2"/>
    <MUL first="t2" second="s"/>
    <SUB first="t1" second="t2"/>
    <STORE topointed="COSINE" offset="i" from="t1"/>
    <SUB target="t1" first="i" second="#1"/>
    <LOAD register="t1" pointer="SINE" offset="t1"/>
    <MUL first="t1" second="c"/>
    <SUB target="t2" first="i" second="#1"/>
    <LOAD register="t2" pointer="COSINE" offset="t2"/>
    <MUL first="t2" second="s"/>
    <ADD first="t1" second="t2"/>
    <STORE topointed="SINE" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop3"/>
    <CMP first="i" second="n"/>
    <JNLT to="done3"/>
    <MOD target="t1" first="i" second="#37"/>
    <DIV first="t1" second="#37.0"/>
    <MOD target="t2" first="i" second="#11"/>
    <DIV first="t2" second="#11.0"/>
    <SUB first="t1" second="t2"/>
    <STORE topointed="X" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="k" source="#0"/>
  <LABEL name="loop4"/>
    <CMP first="k" second="n"/>
    <JNLT to="done4"/>
    <MOVE target="re" source="#0.0"/>
    <MOVE target="im" source="#0.0"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop5"/>
      <CMP first="i" second="n"/>
      <JNLT to="done5"/>
      <MUL target="t1" first="k" second="i"/>
      <MOD target="phase" first="t1" second="n"/>
      <LOAD register="t1" pointer="X" offset="i"/>
      <LOAD register="t2" pointer="COSINE" offset="phase"/>
      <MUL first="t1" second="t2"/>
      <ADD first="re" second="t1"/>
      <LOAD register="t1" pointer="X" offset="i"/>
      <LOAD register="t2" pointer="SINE" offset="phase"/>
      <MUL first="t1" second="t2"/>
      <SUB first="im" second="t1"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop5"/>
    <LABEL name="done5"/>
    <MUL target="t1" first="re" second="re"/>
    <MUL target="t2" first="im" second="im"/>
    <ADD first="t1" second="t2"/>
    <SQRT target="t1" source="t1"/>
    <ADD first="total" second="t1"/>
    <ADD first="k" second="#1"/>
    <JMP to="loop4"/>
  <LABEL name="done4"/>
  <MUL target="t1" first="total" second="#10000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
