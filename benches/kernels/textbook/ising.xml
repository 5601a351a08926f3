<!-- n Metropolis sweeps of the two-dimensional Ising model. -->
<XMLVM>
  <REGISTERS names="n SPIN ACCEPT i total sweep j field t1 t2 t3 cost magnet"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="2"/>
  <ALLOC pointer="SPIN" length="#2304" type="int32"/>
  <ALLOC pointer="ACCEPT" length="#5" type="double"/>
  <!-- m10 holds seed. -->
  <STORE to="m10" from="#1925"/>
  <STORE array="ACCEPT[#5]" at="#2" from="#0.19"/>
  <STORE array="ACCEPT[#5]" at="#4" from="#0.0361"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="#2304"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <STORE array="SPIN[#2304]" at="i" from="#1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#2304"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="sweep" source="#0"/>
  <CMP first="sweep" second="n"/>
  <JNLT to="done2"/>
  <LABEL name="loop2"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="#48"/>
    <JNLT to="done3"/>
    <LABEL name="loop3"/>
      <MOVE target="j" source="#0"/>
      <CMP first="j" second="#48"/>
      <JNLT to="done4"/>
      <LABEL name="loop4"/>
        <ADD target="t1" first="i" second="#1"/>
        <MOD first="t1" second="#48"/>
        <MUL first="t1" second="#48"/>
        <ADD first="t1" second="j"/>
        <LOAD register="t1" array="SPIN[#2304]" at="t1"/>
        <ADD target="t2" first="i" second="#48"/>
        <SUB first="t2" second="#1"/>
        <MOD first="t2" second="#48"/>
        <MUL first="t2" second="#48"/>
        <ADD first="t2" second="j"/>
        <LOAD register="t2" array="SPIN[#2304]" at="t2"/>
        <ADD target="field" first="t1" second="t2"/>
        <MUL target="t1" first="i" second="#48"/>
        <ADD target="t2" first="j" second="#1"/>
        <MOD first="t2" second="#48"/>
        <ADD first="t1" second="t2"/>
        <LOAD register="t1" array="SPIN[#2304]" at="t1"/>
        <MUL target="t2" first="i" second="#48"/>
        <ADD target="t3" first="j" second="#48"/>
        <SUB first="t3" second="#1"/>
        <MOD first="t3" second="#48"/>
        <ADD first="t2" second="t3"/>
        <LOAD register="t2" array="SPIN[#2304]" at="t2"/>
        <ADD first="t1" second="t2"/>
        <ADD first="field" second="t1"/>
        <MUL target="t1" first="i" second="#48"/>
        <ADD first="t1" second="j"/>
        <LOAD register="t1" array="SPIN[#2304]" at="t1"/>
        <MUL target="cost" first="t1" second="field"/>
        <CMP first="cost" second="#0"/>
        <JLE to="skip6"/>
        <LOCALCALL name="uniform" to="t1"/>
        <LOAD register="t2" array="ACCEPT[#5]" at="cost"/>
        <CMP first="t1" second="t2"/>
        <JNLT to="end5"/>
        <LABEL name="skip6"/>
          <MUL target="t1" first="i" second="#48"/>
          <ADD first="t1" second="j"/>
          <LOAD register="t1" array="SPIN[#2304]" at="t1"/>
          <NEG target="t1" source="t1"/>
          <MUL target="t2" first="i" second="#48"/>
          <ADD first="t2" second="j"/>
          <STORE array="SPIN[#2304]" at="t2" from="t1"/>
        <LABEL name="end5"/>
        <ADD first="j" second="#1"/>
        <CMP first="j" second="#48"/>
        <JLT to="loop4"/>
      <LABEL name="done4"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#48"/>
      <JLT to="loop3"/>
    <LABEL name="done3"/>
    <MOVE target="magnet" source="#0"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="#2304"/>
    <JNLT to="done7"/>
    <LABEL name="loop7"/>
      <LOAD register="t1" array="SPIN[#2304]" at="i"/>
      <ADD first="magnet" second="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#2304"/>
      <JLT to="loop7"/>
    <LABEL name="done7"/>
    <MUL target="t1" first="magnet" second="magnet"/>
    <ADD first="total" second="t1"/>
    <ADD first="sweep" second="#1"/>
    <CMP first="sweep" second="n"/>
    <JLT to="loop2"/>
  <LABEL name="done2"/>
  <RETURN from="total"/>

  <LABEL name="uniform"/>
  <LOAD register="t1" index="m10"/>
  <MUL first="t1" second="#48271"/>
  <MOD first="t1" second="#2147483647"/>
  <STORE to="m10" from="t1"/>
  <LOAD register="t1" index="m10"/>
  <CONV target="t1" register="t1" to="double"/>
  <DIV first="t1" second="#2147483647.0"/>
  <RETURN from="t1"/>
</XMLVM>
