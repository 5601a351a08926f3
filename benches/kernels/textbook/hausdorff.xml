<!-- The Hausdorff distance and mean gap from one cloud of n points in space to another. -->
<XMLVM>
  <REGISTERS names="n AX AY AZ BX BY BZ i t1 worst sum nearest j dx t2 dy dz d gap"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="60"/>
  <MOVE target="AX" source="#m100"/>
  <FILL to="m100-m20099" value="#0.0"/>
  <MOVE target="AY" source="#m20100"/>
  <FILL to="m20100-m40099" value="#0.0"/>
  <MOVE target="AZ" source="#m40100"/>
  <FILL to="m40100-m60099" value="#0.0"/>
  <MOVE target="BX" source="#m60100"/>
  <FILL to="m60100-m80099" value="#0.0"/>
  <MOVE target="BY" source="#m80100"/>
  <FILL to="m80100-m100099" value="#0.0"/>
  <MOVE target="BZ" source="#m100100"/>
  <FILL to="m100100-m120099" value="#0.0"/>
  <!-- m10 holds seed. -->
  <STORE to="m10" from="#1914"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNLT to="done1"/>
    <LOCALCALL name="uniform" to="t1"/>
    <STORE topointed="AX" offset="i" from="t1"/>
    <LOCALCALL name="uniform" to="t1"/>
    <STORE topointed="AY" offset="i" from="t1"/>
    <LOCALCALL name="uniform" to="t1"/>
    <STORE topointed="AZ" offset="i" from="t1"/>
    <LOCALCALL name="uniform" to="t1"/>
    <STORE topointed="BX" offset="i" from="t1"/>
    <LOCALCALL name="uniform" to="t1"/>
    <STORE topointed="BY" offset="i" from="t1"/>
    <LOCALCALL name="uniform" to="t1"/>
    <STORE topointed="BZ" offset="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="worst" source="#0.0"/>
  <MOVE target="sum" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="i" second="n"/>
    <JNLT to="done2"/>
    <MOVE target="nearest" source="#1e+30"/>
    <MOVE target="j" source="#0"/>
    <LABEL name="loop3"/>
      <CMP first="j" second="n"/>
      <JNLT to="done3"/>
      <LOAD register="t1" pointer="AX" offset="i"/>
      <LOAD register="t2" pointer="BX" offset="j"/>
      <SUB target="dx" first="t1" second="t2"/>
      <LOAD register="t1" pointer="AY" offset="i"/>
      <LOAD register="t2" pointer="BY" offset="j"/>
      <SUB target="dy" first="t1" second="t2"/>
      <LOAD register="t1" pointer="AZ" offset="i"/>
      <LOAD register="t2" pointer="BZ" offset="j"/>
      <SUB target="dz" first="t1" second="t2"/>
      <MUL target="t1" first="dx" second="dx"/>
      <MUL target="t2" first="dy" second="dy"/>
      <ADD first="t1" second="t2"/>
      <MUL target="t2" first="dz" second="dz"/>
      <ADD target="d" first="t1" second="t2"/>
      <CMP first="d" second="nearest"/>
      <JNLT to="end4"/>
        <MOVE target="nearest" source="d"/>
      <LABEL name="end4"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop3"/>
    <LABEL name="done3"/>
    <SQRT target="gap" source="nearest"/>
    <ADD first="sum" second="gap"/>
    <CMP first="gap" second="worst"/>
    <JNGR to="end5"/>
      <MOVE target="worst" source="gap"/>
    <LABEL name="end5"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <CONV target="t1" register="n" to="double"/>
  <DIV result="t1" first="sum" second="t1"/>
  <ADD target="t1" first="worst" second="t1"/>
  <MUL first="t1" second="#1000000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>

  <LABEL name="uniform"/>
  <LOAD register="t1" index="m10"/>
  <MUL first="t1" second="#16807"/>
  <MOD first="t1" second="#2147483647"/>
  <STORE to="m10" from="t1"/>
  <LOAD register="t1" index="m10"/>
  <CONV target="t1" register="t1" to="double"/>
  <DIV first="t1" second="#2147483647.0"/>
  <RETURN from="t1"/>
</XMLVM>
