<!-- The peak of an SIR epidemic for each of n contact rates, by the midpoint method. -->
<XMLVM>
  <REGISTERS names="n PEAK dt recovery p contact t1 t2 s i peak step smid imid t3 infections total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="3"/>
  <ALLOC pointer="PEAK" length="n" type="double"/>
  <MOVE target="dt" source="#0.1"/>
  <MOVE target="recovery" source="#0.1"/>
  <MOVE target="p" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="p" second="n"/>
    <JNLT to="done1"/>
    <CONV target="t1" register="p" to="double"/>
    <MUL target="t1" first="#0.5" second="t1"/>
    <CONV target="t2" register="n" to="double"/>
    <DIV first="t1" second="t2"/>
    <ADD target="contact" first="#0.12" second="t1"/>
    <MOVE target="s" source="#0.999"/>
    <MOVE target="i" source="#0.001"/>
    <MOVE target="peak" source="i"/>
    <MOVE target="step" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="step" second="#2000"/>
      <JNLT to="done2"/>
      <MUL target="t1" first="#0.5" second="dt"/>
      <MUL first="t1" second="contact"/>
      <MUL first="t1" second="s"/>
      <MUL first="t1" second="i"/>
      <SUB target="smid" first="s" second="t1"/>
      <MUL target="t1" first="#0.5" second="dt"/>
      <MUL target="t2" first="contact" second="s"/>
      <MUL first="t2" second="i"/>
      <MUL target="t3" first="recovery" second="i"/>
      <SUB first="t2" second="t3"/>
      <MUL first="t1" second="t2"/>
      <ADD target="imid" first="i" second="t1"/>
      <MUL target="t1" first="contact" second="smid"/>
      <MUL target="infections" first="t1" second="imid"/>
      <MUL target="t1" first="dt" second="infections"/>
      <SUB first="s" second="t1"/>
      <MUL target="t1" first="recovery" second="imid"/>
      <SUB target="t1" first="infections" second="t1"/>
      <MUL target="t1" first="dt" second="t1"/>
      <ADD first="i" second="t1"/>
      <CMP first="i" second="peak"/>
      <JNGR to="end3"/>
        <MOVE target="peak" source="i"/>
      <LABEL name="end3"/>
      <ADD first="step" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <STORE array="PEAK[n]" at="p" from="peak"/>
    <ADD first="p" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="p" source="#0"/>
  <LABEL name="loop4"/>
    <CMP first="p" second="n"/>
    <JNLT to="done4"/>
    <LOAD register="t1" array="PEAK[n]" at="p"/>
    <ADD first="total" second="t1"/>
    <ADD first="p" second="#1"/>
    <JMP to="loop4"/>
  <LABEL name="done4"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
