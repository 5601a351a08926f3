<!-- The Cholesky factor of a symmetric positive definite matrix of order n. -->
<XMLVM>
  <REGISTERS names="n A A_len L i j t1 t2 sum k total i_end"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="20"/>
  <MUL target="A_len" first="n" second="n"/>
  <ALLOC pointer="A" length="A_len" type="double"/>
  <ALLOC pointer="L" length="A_len" type="double"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNLT to="done1"/>
    <MOVE target="j" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="j" second="n"/>
      <JNLT to="done2"/>
      <SUB target="t1" first="i" second="j"/>
      <CONV target="t1" register="t1" to="double"/>
      <MUL target="t1" first="#0.1" second="t1"/>
      <SUB target="t2" first="i" second="j"/>
      <CONV target="t2" register="t2" to="double"/>
      <MUL first="t1" second="t2"/>
      <ADD target="t1" first="#1.0" second="t1"/>
      <DIV result="t1" first="#1.0" second="t1"/>
      <MUL target="t2" first="i" second="n"/>
      <ADD first="t2" second="j"/>
      <STORE array="A[A_len]" at="t2" from="t1"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <MUL target="t1" first="i" second="n"/>
    <ADD first="t1" second="i"/>
    <LOAD register="t2" array="A[A_len]" at="t1"/>
    <ADD first="t2" second="#2.0"/>
    <STORE array="A[A_len]" at="t1" from="t2"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop3"/>
    <CMP first="i" second="n"/>
    <JNLT to="done3"/>
    <MOVE target="j" source="#0"/>
    <LABEL name="loop4"/>
      <CMP first="j" second="i"/>
      <JNLE to="done4"/>
      <MUL target="t1" first="i" second="n"/>
      <ADD first="t1" second="j"/>
      <LOAD register="sum" array="A[A_len]" at="t1"/>
      <MOVE target="k" source="#0"/>
      <LABEL name="loop5"/>
        <CMP first="k" second="j"/>
        <JNLT to="done5"/>
        <MUL target="t1" first="i" second="n"/>
        <ADD first="t1" second="k"/>
        <LOAD register="t1" array="L[A_len]" at="t1"/>
        <MUL target="t2" first="j" second="n"/>
        <ADD first="t2" second="k"/>
        <LOAD register="t2" array="L[A_len]" at="t2"/>
        <MUL first="t1" second="t2"/>
        <SUB first="sum" second="t1"/>
        <ADD first="k" second="#1"/>
        <JMP to="loop5"/>
      <LABEL name="done5"/>
      <CMP first="i" second="j"/>
      <JNEQ to="else6"/>
        <SQRT target="t1" source="sum"/>
        <MUL target="t2" first="i" second="n"/>
        <ADD first="t2" second="j"/>
        <STORE array="L[A_len]" at="t2" from="t1"/>
        <JMP to="end6"/>
      <LABEL name="else6"/>
        <MUL target="t1" first="j" second="n"/>
        <ADD first="t1" second="j"/>
        <LOAD register="t1" array="L[A_len]" at="t1"/>
        <DIV result="t1" first="sum" second="t1"/>
        <MUL target="t2" first="i" second="n"/>
        <ADD first="t2" second="j"/>
        <STORE array="L[A_len]" at="t2" from="t1"/>
      <LABEL name="end6"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <MUL target="i_end" first="n" second="n"/>
  <LABEL name="loop7"/>
    <CMP first="i" second="i_end"/>
    <JNLT to="done7"/>
    <LOAD register="t1" array="L[A_len]" at="i"/>
    <ABS target="t1" source="t1"/>
    <ADD first="total" second="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop7"/>
  <LABEL name="done7"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
