<!-- Counts the proper four-colourings of n random graphs by backtracking. -->
<XMLVM>
  <REGISTERS names="n EDGE COLOUR seed total graph v u t1 ways c"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <ALLOC pointer="EDGE" length="#169" type="int32"/>
  <ALLOC pointer="COLOUR" length="#13" type="int32"/>
  <MOVE target="seed" source="#4711"/>
  <MOVE target="total" source="#0"/>
  <MOVE target="graph" source="#0"/>
  <CMP first="graph" second="n"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <MOVE target="v" source="#0"/>
    <CMP first="v" second="#13"/>
    <JNLT to="done2"/>
    <LABEL name="loop2"/>
      <MOVE target="u" source="#0"/>
      <CMP first="u" second="v"/>
      <JNLT to="done3"/>
      <LABEL name="loop3"/>
        <MUL target="t1" first="seed" second="#16807"/>
        <MOD target="seed" first="t1" second="#2147483647"/>
        <MUL target="t1" first="v" second="#13"/>
        <ADD first="t1" second="u"/>
        <STORE topointed="EDGE" offset="t1" from="#0"/>
        <MOD target="t1" first="seed" second="#100"/>
        <CMP first="t1" second="#15"/>
        <JLT to="skip5"/>
        <SUB target="t1" first="v" second="u"/>
        <CMP first="t1" second="#3"/>
        <JNLT to="end4"/>
        <LABEL name="skip5"/>
          <MUL target="t1" first="v" second="#13"/>
          <ADD first="t1" second="u"/>
          <STORE topointed="EDGE" offset="t1" from="#1"/>
        <LABEL name="end4"/>
        <ADD first="u" second="#1"/>
        <CMP first="u" second="v"/>
        <JLT to="loop3"/>
      <LABEL name="done3"/>
      <ADD first="v" second="#1"/>
      <CMP first="v" second="#13"/>
      <JLT to="loop2"/>
    <LABEL name="done2"/>
    <LOCALCALL name="extend" to="t1"><PARAM to="v" from="#1"/></LOCALCALL>
    <ADD first="total" second="t1"/>
    <ADD first="graph" second="#1"/>
    <CMP first="graph" second="n"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <RETURN from="total"/>

  <LABEL name="allowed"/>
  <MOVE target="u" source="#0"/>
  <CMP first="u" second="v"/>
  <JNLT to="done6"/>
  <LABEL name="loop6"/>
    <MUL target="t1" first="v" second="#13"/>
    <ADD first="t1" second="u"/>
    <LOAD register="t1" pointer="EDGE" offset="t1"/>
    <CMP first="t1" second="#1"/>
    <JNEQ to="end7"/>
    <LOAD register="t1" pointer="COLOUR" offset="u"/>
    <CMP first="t1" second="c"/>
    <JNEQ to="end7"/>
      <RETURN from="#0"/>
    <LABEL name="end7"/>
    <ADD first="u" second="#1"/>
    <CMP first="u" second="v"/>
    <JLT to="loop6"/>
  <LABEL name="done6"/>
  <RETURN from="#1"/>

  <LABEL name="extend"/>
  <CMP first="v" second="#13"/>
  <JNEQ to="end8"/>
    <RETURN from="#1"/>
  <LABEL name="end8"/>
  <MOVE target="ways" source="#0"/>
  <MOVE target="c" source="#0"/>
  <CMP first="c" second="#4"/>
  <JNLT to="done9"/>
  <LABEL name="loop9"/>
    <LOCALCALL name="allowed" to="t1"><PARAM to="v" from="v"/><PARAM to="c" from="c"/></LOCALCALL>
    <CMP first="t1" second="#1"/>
    <JNEQ to="end10"/>
      <STORE topointed="COLOUR" offset="v" from="c"/>
      <ADD target="t1" first="v" second="#1"/>
      <LOCALCALL name="extend" to="t1"><PARAM to="v" from="t1"/></LOCALCALL>
      <ADD first="ways" second="t1"/>
    <LABEL name="end10"/>
    <ADD first="c" second="#1"/>
    <CMP first="c" second="#4"/>
    <JLT to="loop9"/>
  <LABEL name="done9"/>
  <RETURN from="ways"/>
</XMLVM>
