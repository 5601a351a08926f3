<!-- Maximum matchings in n random bipartite graphs, by augmenting paths. -->
<XMLVM>
  <REGISTERS names="n EDGE MATE SEEN seed total graph e t1 v u stamp k"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <ALLOC pointer="EDGE" length="#900" type="int32"/>
  <ALLOC pointer="MATE" length="#300" type="int32"/>
  <ALLOC pointer="SEEN" length="#300" type="int32"/>
  <MOVE target="seed" source="#1955"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="graph" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="graph" second="n"/>
    <JNLT to="done1"/>
    <MOVE target="e" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="e" second="#900"/>
      <JNLT to="done2"/>
      <MUL target="t1" first="seed" second="#48271"/>
      <MOD target="seed" first="t1" second="#2147483647"/>
      <MOD target="t1" first="seed" second="#300"/>
      <STORE array="EDGE[#900]" at="e" from="t1"/>
      <ADD first="e" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <MOVE target="v" source="#0"/>
    <LABEL name="loop3"/>
      <CMP first="v" second="#300"/>
      <JNLT to="done3"/>
      <STORE array="MATE[#300]" at="v" from="#-1"/>
      <STORE array="SEEN[#300]" at="v" from="#-1"/>
      <ADD first="v" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <MOVE target="u" source="#0"/>
    <LABEL name="loop4"/>
      <CMP first="u" second="#300"/>
      <JNLT to="done4"/>
      <LOCALCALL name="augment" to="t1"><PARAM to="u" from="u"/><PARAM to="stamp" from="u"/></LOCALCALL>
      <ADD first="total" second="t1"/>
      <ADD first="u" second="#1"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <ADD first="graph" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="augment"/>
  <MOVE target="k" source="#0"/>
  <LABEL name="loop5"/>
    <CMP first="k" second="#3"/>
    <JNLT to="done5"/>
    <MUL target="t1" first="u" second="#3"/>
    <ADD first="t1" second="k"/>
    <LOAD register="v" array="EDGE[#900]" at="t1"/>
    <LOAD register="t1" array="SEEN[#300]" at="v"/>
    <CMP first="t1" second="stamp"/>
    <JEQ to="end6"/>
      <STORE array="SEEN[#300]" at="v" from="stamp"/>
      <LOAD register="t1" array="MATE[#300]" at="v"/>
      <CMP first="t1" second="#0"/>
      <JLT to="skip8"/>
      <LOAD register="t1" array="MATE[#300]" at="v"/>
      <LOCALCALL name="augment" to="t1"><PARAM to="u" from="t1"/><PARAM to="stamp" from="stamp"/></LOCALCALL>
      <CMP first="t1" second="#1"/>
      <JNEQ to="end7"/>
      <LABEL name="skip8"/>
        <STORE array="MATE[#300]" at="v" from="u"/>
        <RETURN from="#1"/>
      <LABEL name="end7"/>
    <LABEL name="end6"/>
    <ADD first="k" second="#1"/>
    <JMP to="loop5"/>
  <LABEL name="done5"/>
  <RETURN from="#0"/>
</XMLVM>
