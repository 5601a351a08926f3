<!-- Solves Poisson's equation on an n by n grid by n conjugate gradient steps on a sparse matrix. -->
<XMLVM>
  <REGISTERS names="n START START_len t1 COLUMN COLUMN_len VALUE X X_len R P Q size rho i column value t2 step sum e e_end curve alpha fresh beta total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="6"/>
  <MUL target="t1" first="n" second="n"/>
  <ADD target="START_len" first="t1" second="#1"/>
  <ALLOC pointer="START" length="START_len" type="int32"/>
  <MUL target="t1" first="#5" second="n"/>
  <MUL target="COLUMN_len" first="t1" second="n"/>
  <ALLOC pointer="COLUMN" length="COLUMN_len" type="int32"/>
  <ALLOC pointer="VALUE" length="COLUMN_len" type="double"/>
  <MUL target="X_len" first="n" second="n"/>
  <ALLOC pointer="X" length="X_len" type="double"/>
  <ALLOC pointer="R" length="X_len" type="double"/>
  <ALLOC pointer="P" length="X_len" type="double"/>
  <ALLOC pointer="Q" length="X_len" type="double"/>
  <!-- m10 holds entries. -->
  <STORE to="m10" from="#0"/>
  <MUL target="size" first="n" second="n"/>
  <MOVE target="rho" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="size"/>
  <JNLT to="done1"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNGE to="end2"/>
      <SUB target="t1" first="i" second="n"/>
      <LOCALCALL name="append"><PARAM to="column" from="t1"/><PARAM to="value" from="#-1.0"/></LOCALCALL>
    <LABEL name="end2"/>
    <MOD target="t1" first="i" second="n"/>
    <CMP first="t1" second="#0"/>
    <JNGR to="end3"/>
      <SUB target="t1" first="i" second="#1"/>
      <LOCALCALL name="append"><PARAM to="column" from="t1"/><PARAM to="value" from="#-1.0"/></LOCALCALL>
    <LABEL name="end3"/>
    <LOCALCALL name="append"><PARAM to="column" from="i"/><PARAM to="value" from="#4.0"/></LOCALCALL>
    <MOD target="t1" first="i" second="n"/>
    <SUB target="t2" first="n" second="#1"/>
    <CMP first="t1" second="t2"/>
    <JNLT to="end4"/>
      <ADD target="t1" first="i" second="#1"/>
      <LOCALCALL name="append"><PARAM to="column" from="t1"/><PARAM to="value" from="#-1.0"/></LOCALCALL>
    <LABEL name="end4"/>
    <ADD target="t1" first="i" second="n"/>
    <CMP first="t1" second="size"/>
    <JNLT to="end5"/>
      <ADD target="t1" first="i" second="n"/>
      <LOCALCALL name="append"><PARAM to="column" from="t1"/><PARAM to="value" from="#-1.0"/></LOCALCALL>
    <LABEL name="end5"/>
    <LOAD register="t1" index="m10"/>
    <ADD target="t2" first="i" second="#1"/>
    <STORE topointed="START" offset="t2" from="t1"/>
    <MOD target="t1" first="i" second="#7"/>
    <CONV target="t1" register="t1" to="double"/>
    <DIV first="t1" second="#7.0"/>
    <ADD target="t1" first="#1.0" second="t1"/>
    <STORE topointed="R" offset="i" from="t1"/>
    <LOAD register="t1" pointer="R" offset="i"/>
    <STORE topointed="P" offset="i" from="t1"/>
    <LOAD register="t1" pointer="R" offset="i"/>
    <LOAD register="t2" pointer="R" offset="i"/>
    <MUL first="t1" second="t2"/>
    <ADD first="rho" second="t1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="size"/>
    <JLT to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="step" source="#0"/>
  <CMP first="step" second="n"/>
  <JNLT to="done6"/>
  <LABEL name="loop6"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="size"/>
    <JNLT to="done7"/>
    <LABEL name="loop7"/>
      <MOVE target="sum" source="#0.0"/>
      <LOAD register="e" pointer="START" offset="i"/>
      <ADD target="t1" first="i" second="#1"/>
      <LOAD register="e_end" pointer="START" offset="t1"/>
      <CMP first="e" second="e_end"/>
      <JNLT to="done8"/>
      <LABEL name="loop8"/>
        <LOAD register="t1" pointer="VALUE" offset="e"/>
        <LOAD register="t2" pointer="COLUMN" offset="e"/>
        <LOAD register="t2" pointer="P" offset="t2"/>
        <MUL first="t1" second="t2"/>
        <ADD first="sum" second="t1"/>
        <ADD first="e" second="#1"/>
        <CMP first="e" second="e_end"/>
        <JLT to="loop8"/>
      <LABEL name="done8"/>
      <STORE topointed="Q" offset="i" from="sum"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="size"/>
      <JLT to="loop7"/>
    <LABEL name="done7"/>
    <MOVE target="curve" source="#0.0"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="size"/>
    <JNLT to="done9"/>
    <LABEL name="loop9"/>
      <LOAD register="t1" pointer="P" offset="i"/>
      <LOAD register="t2" pointer="Q" offset="i"/>
      <MUL first="t1" second="t2"/>
      <ADD first="curve" second="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="size"/>
      <JLT to="loop9"/>
    <LABEL name="done9"/>
    <DIV result="alpha" first="rho" second="curve"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="size"/>
    <JNLT to="done10"/>
    <LABEL name="loop10"/>
      <LOAD register="t1" pointer="X" offset="i"/>
      <LOAD register="t2" pointer="P" offset="i"/>
      <MUL target="t2" first="alpha" second="t2"/>
      <ADD first="t1" second="t2"/>
      <STORE topointed="X" offset="i" from="t1"/>
      <LOAD register="t1" pointer="R" offset="i"/>
      <LOAD register="t2" pointer="Q" offset="i"/>
      <MUL target="t2" first="alpha" second="t2"/>
      <SUB first="t1" second="t2"/>
      <STORE topointed="R" offset="i" from="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="size"/>
      <JLT to="loop10"/>
    <LABEL name="done10"/>
    <MOVE target="fresh" source="#0.0"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="size"/>
    <JNLT to="done11"/>
    <LABEL name="loop11"/>
      <LOAD register="t1" pointer="R" offset="i"/>
      <LOAD register="t2" pointer="R" offset="i"/>
      <MUL first="t1" second="t2"/>
      <ADD first="fresh" second="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="size"/>
      <JLT to="loop11"/>
    <LABEL name="done11"/>
    <DIV result="beta" first="fresh" second="rho"/>
    <MOVE target="i" source="#0"/>
    <CMP first="i" second="size"/>
    <JNLT to="done12"/>
    <LABEL name="loop12"/>
      <LOAD register="t1" pointer="R" offset="i"/>
      <LOAD register="t2" pointer="P" offset="i"/>
      <MUL target="t2" first="beta" second="t2"/>
      <ADD first="t1" second="t2"/>
      <STORE topointed="P" offset="i" from="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="size"/>
      <JLT to="loop12"/>
    <LABEL name="done12"/>
    <MOVE target="rho" source="fresh"/>
    <ADD first="step" second="#1"/>
    <CMP first="step" second="n"/>
    <JLT to="loop6"/>
  <LABEL name="done6"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <CMP first="i" second="size"/>
  <JNLT to="done13"/>
  <LABEL name="loop13"/>
    <LOAD register="t1" pointer="X" offset="i"/>
    <ADD first="total" second="t1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="size"/>
    <JLT to="loop13"/>
  <LABEL name="done13"/>
  <MUL target="t1" first="total" second="#1000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>

  <LABEL name="append"/>
  <LOAD register="t1" index="m10"/>
  <STORE topointed="COLUMN" offset="t1" from="column"/>
  <LOAD register="t1" index="m10"/>
  <STORE topointed="VALUE" offset="t1" from="value"/>
  <LOAD register="t1" index="m10"/>
  <ADD first="t1" second="#1"/>
  <STORE to="m10" from="t1"/>
  <RETURN/>
</XMLVM>
