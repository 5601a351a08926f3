<!-- The QR factors of a random matrix of order n by modified Gram-Schmidt. -->
<XMLVM>
  <REGISTERS names="n Q Q_len R seed i i_end t1 k norm t2 j dot t3 total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="15"/>
  <MUL target="Q_len" first="n" second="n"/>
  <ALLOC pointer="Q" length="Q_len" type="double"/>
  <ALLOC pointer="R" length="Q_len" type="double"/>
  <MOVE target="seed" source="#1907"/>
  <MOVE target="i" source="#0"/>
  <MUL target="i_end" first="n" second="n"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="i_end"/>
    <JNLT to="done1"/>
    <MUL target="t1" first="seed" second="#16807"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <CONV target="t1" register="seed" to="double"/>
    <DIV first="t1" second="#2147483647.0"/>
    <SUB first="t1" second="#0.5"/>
    <STORE topointed="Q" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="k" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="k" second="n"/>
    <JNLT to="done2"/>
    <MOVE target="norm" source="#0.0"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop3"/>
      <CMP first="i" second="n"/>
      <JNLT to="done3"/>
      <MUL target="t1" first="i" second="n"/>
      <ADD first="t1" second="k"/>
      <LOAD register="t1" pointer="Q" offset="t1"/>
      <MUL target="t2" first="i" second="n"/>
      <ADD first="t2" second="k"/>
      <LOAD register="t2" pointer="Q" offset="t2"/>
      <MUL first="t1" second="t2"/>
      <ADD first="norm" second="t1"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <SQRT target="norm" source="norm"/>
    <MUL target="t1" first="k" second="n"/>
    <ADD first="t1" second="k"/>
    <STORE topointed="R" offset="t1" from="norm"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop4"/>
      <CMP first="i" second="n"/>
      <JNLT to="done4"/>
      <MUL target="t1" first="i" second="n"/>
      <ADD first="t1" second="k"/>
      <LOAD register="t2" pointer="Q" offset="t1"/>
      <DIV first="t2" second="norm"/>
      <STORE topointed="Q" offset="t1" from="t2"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <ADD target="j" first="k" second="#1"/>
    <LABEL name="loop5"/>
      <CMP first="j" second="n"/>
      <JNLT to="done5"/>
      <MOVE target="dot" source="#0.0"/>
      <MOVE target="i" source="#0"/>
      <LABEL name="loop6"/>
        <CMP first="i" second="n"/>
        <JNLT to="done6"/>
        <MUL target="t1" first="i" second="n"/>
        <ADD first="t1" second="k"/>
        <LOAD register="t1" pointer="Q" offset="t1"/>
        <MUL target="t2" first="i" second="n"/>
        <ADD first="t2" second="j"/>
        <LOAD register="t2" pointer="Q" offset="t2"/>
        <MUL first="t1" second="t2"/>
        <ADD first="dot" second="t1"/>
        <ADD first="i" second="#1"/>
        <JMP to="loop6"/>
      <LABEL name="done6"/>
      <MUL target="t1" first="k" second="n"/>
      <ADD first="t1" second="j"/>
      <STORE topointed="R" offset="t1" from="dot"/>
      <MOVE target="i" source="#0"/>
      <LABEL name="loop7"/>
        <CMP first="i" second="n"/>
        <JNLT to="done7"/>
        <MUL target="t1" first="i" second="n"/>
        <ADD first="t1" second="j"/>
        <LOAD register="t2" pointer="Q" offset="t1"/>
        <MUL target="t3" first="i" second="n"/>
        <ADD first="t3" second="k"/>
        <LOAD register="t3" pointer="Q" offset="t3"/>
        <MUL target="t3" first="dot" second="t3"/>
        <SUB first="t2" second="t3"/>
        <STORE topointed="Q" offset="t1" from="t2"/>
        <ADD first="i" second="#1"/>
        <JMP to="loop7"/>
      <LABEL name="done7"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop5"/>
    <LABEL name="done5"/>
    <ADD first="k" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <MUL target="i_end" first="n" second="n"/>
  <LABEL name="loop8"/>
    <CMP first="i" second="i_end"/>
    <JNLT to="done8"/>
    <LOAD register="t1" pointer="R" offset="i"/>
    <ABS target="t1" source="t1"/>
    <ADD first="total" second="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop8"/>
  <LABEL name="done8"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
