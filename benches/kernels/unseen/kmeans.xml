<!-- Sixty rounds of Lloyd's k-means on n points in four dimensions. -->
<XMLVM>
  <REGISTERS names="n POINT POINT_len CENTRE SUM COUNT seed i i_end t1 inertia round c best least distance d gap t2 t3"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="14"/>
  <MUL target="POINT_len" first="n" second="#4"/>
  <ALLOC pointer="POINT" length="POINT_len" type="double"/>
  <ALLOC pointer="CENTRE" length="#40" type="double"/>
  <ALLOC pointer="SUM" length="#40" type="double"/>
  <ALLOC pointer="COUNT" length="#10" type="int32"/>
  <MOVE target="seed" source="#1957"/>
  <MOVE target="i" source="#0"/>
  <MUL target="i_end" first="n" second="#4"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="i_end"/>
    <JNLT to="done1"/>
    <MUL target="t1" first="seed" second="#16807"/>
    <MOD target="seed" first="t1" second="#2147483647"/>
    <CONV target="t1" register="seed" to="double"/>
    <DIV first="t1" second="#2147483647.0"/>
    <STORE topointed="POINT" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="i" second="#40"/>
    <JNLT to="done2"/>
    <LOAD register="t1" pointer="POINT" offset="i"/>
    <STORE topointed="CENTRE" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="inertia" source="#0.0"/>
  <MOVE target="round" source="#0"/>
  <LABEL name="loop3"/>
    <CMP first="round" second="#60"/>
    <JNLT to="done3"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop4"/>
      <CMP first="i" second="#40"/>
      <JNLT to="done4"/>
      <STORE topointed="SUM" offset="i" from="#0.0"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop4"/>
    <LABEL name="done4"/>
    <MOVE target="c" source="#0"/>
    <LABEL name="loop5"/>
      <CMP first="c" second="#10"/>
      <JNLT to="done5"/>
      <STORE topointed="COUNT" offset="c" from="#0"/>
      <ADD first="c" second="#1"/>
      <JMP to="loop5"/>
    <LABEL name="done5"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop6"/>
      <CMP first="i" second="n"/>
      <JNLT to="done6"/>
      <MOVE target="best" source="#0"/>
      <MOVE target="least" source="#1e+30"/>
      <MOVE target="c" source="#0"/>
      <LABEL name="loop7"/>
        <CMP first="c" second="#10"/>
        <JNLT to="done7"/>
        <MOVE target="distance" source="#0.0"/>
        <MOVE target="d" source="#0"/>
        <LABEL name="loop8"/>
          <CMP first="d" second="#4"/>
          <JNLT to="done8"/>
          <MUL target="t1" first="i" second="#4"/>
          <ADD first="t1" second="d"/>
          <LOAD register="t1" pointer="POINT" offset="t1"/>
          <MUL target="t2" first="c" second="#4"/>
          <ADD first="t2" second="d"/>
          <LOAD register="t2" pointer="CENTRE" offset="t2"/>
          <SUB target="gap" first="t1" second="t2"/>
          <MUL target="t1" first="gap" second="gap"/>
          <ADD first="distance" second="t1"/>
          <ADD first="d" second="#1"/>
          <JMP to="loop8"/>
        <LABEL name="done8"/>
        <CMP first="distance" second="least"/>
        <JNLT to="end9"/>
          <MOVE target="least" source="distance"/>
          <MOVE target="best" source="c"/>
        <LABEL name="end9"/>
        <ADD first="c" second="#1"/>
        <JMP to="loop7"/>
      <LABEL name="done7"/>
      <LOAD register="t1" pointer="COUNT" offset="best"/>
      <ADD first="t1" second="#1"/>
      <STORE topointed="COUNT" offset="best" from="t1"/>
      <MOVE target="d" source="#0"/>
      <LABEL name="loop10"/>
        <CMP first="d" second="#4"/>
        <JNLT to="done10"/>
        <MUL target="t1" first="best" second="#4"/>
        <ADD first="t1" second="d"/>
        <LOAD register="t2" pointer="SUM" offset="t1"/>
        <MUL target="t3" first="i" second="#4"/>
        <ADD first="t3" second="d"/>
        <LOAD register="t3" pointer="POINT" offset="t3"/>
        <ADD first="t2" second="t3"/>
        <STORE topointed="SUM" offset="t1" from="t2"/>
        <ADD first="d" second="#1"/>
        <JMP to="loop10"/>
      <LABEL name="done10"/>
      <ADD first="inertia" second="least"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop6"/>
    <LABEL name="done6"/>
    <MOVE target="c" source="#0"/>
    <LABEL name="loop11"/>
      <CMP first="c" second="#10"/>
      <JNLT to="done11"/>
      <LOAD register="t1" pointer="COUNT" offset="c"/>
      <CMP first="t1" second="#0"/>
      <JNGR to="end12"/>
        <MOVE target="d" source="#0"/>
        <LABEL name="loop13"/>
          <CMP first="d" second="#4"/>
          <JNLT to="done13"/>
          <MUL target="t1" first="c" second="#4"/>
          <ADD first="t1" second="d"/>
          <LOAD register="t1" pointer="SUM" offset="t1"/>
          <LOAD register="t2" pointer="COUNT" offset="c"/>
          <CONV target="t2" register="t2" to="double"/>
          <DIV first="t1" second="t2"/>
          <MUL target="t2" first="c" second="#4"/>
          <ADD first="t2" second="d"/>
          <STORE topointed="CENTRE" offset="t2" from="t1"/>
          <ADD first="d" second="#1"/>
          <JMP to="loop13"/>
        <LABEL name="done13"/>
      <LABEL name="end12"/>
      <ADD first="c" second="#1"/>
      <JMP to="loop11"/>
    <LABEL name="done11"/>
    <ADD first="round" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <MUL target="t1" first="inertia" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>
</XMLVM>
