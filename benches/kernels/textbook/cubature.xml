<!-- The area of a curved surface by three-point Gauss-Legendre rules on n by n panels. -->
<XMLVM>
  <REGISTERS names="n NODE WEIGHT t1 h area i j panel p x t2 q y dx dy"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="3"/>
  <MOVE target="NODE" source="#m100"/>
  <FILL to="m100-m102" value="#0.0"/>
  <MOVE target="WEIGHT" source="#m103"/>
  <FILL to="m103-m105" value="#0.0"/>
  <SQRT target="t1" source="#0.6"/>
  <NEG target="t1" source="t1"/>
  <STORE topointed="NODE" offset="#0" from="t1"/>
  <STORE topointed="NODE" offset="#1" from="#0.0"/>
  <SQRT target="t1" source="#0.6"/>
  <STORE topointed="NODE" offset="#2" from="t1"/>
  <STORE topointed="WEIGHT" offset="#0" from="#0.5555555555555556"/>
  <STORE topointed="WEIGHT" offset="#1" from="#0.8888888888888888"/>
  <STORE topointed="WEIGHT" offset="#2" from="#0.5555555555555556"/>
  <CONV target="t1" register="n" to="double"/>
  <DIV result="h" first="#2.0" second="t1"/>
  <MOVE target="area" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNLT to="done1"/>
    <MOVE target="j" source="#0"/>
    <LABEL name="loop2"/>
      <CMP first="j" second="n"/>
      <JNLT to="done2"/>
      <MOVE target="panel" source="#0.0"/>
      <MOVE target="p" source="#0"/>
      <LABEL name="loop3"/>
        <CMP first="p" second="#3"/>
        <JNLT to="done3"/>
        <CONV target="t1" register="i" to="double"/>
        <ADD first="t1" second="#0.5"/>
        <LOAD register="t2" pointer="NODE" offset="p"/>
        <MUL target="t2" first="#0.5" second="t2"/>
        <ADD first="t1" second="t2"/>
        <MUL target="x" first="t1" second="h"/>
        <MOVE target="q" source="#0"/>
        <LABEL name="loop4"/>
          <CMP first="q" second="#3"/>
          <JNLT to="done4"/>
          <CONV target="t1" register="j" to="double"/>
          <ADD first="t1" second="#0.5"/>
          <LOAD register="t2" pointer="NODE" offset="q"/>
          <MUL target="t2" first="#0.5" second="t2"/>
          <ADD first="t1" second="t2"/>
          <MUL target="y" first="t1" second="h"/>
          <LOAD register="t1" pointer="WEIGHT" offset="p"/>
          <LOAD register="t2" pointer="WEIGHT" offset="q"/>
          <MUL first="t1" second="t2"/>
          <LOCALCALL name="element" to="t2"><PARAM to="x" from="x"/><PARAM to="y" from="y"/></LOCALCALL>
          <MUL first="t1" second="t2"/>
          <ADD first="panel" second="t1"/>
          <ADD first="q" second="#1"/>
          <JMP to="loop4"/>
        <LABEL name="done4"/>
        <ADD first="p" second="#1"/>
        <JMP to="loop3"/>
      <LABEL name="done3"/>
      <MUL target="t1" first="panel" second="h"/>
      <MUL first="t1" second="h"/>
      <DIV first="t1" second="#4.0"/>
      <ADD first="area" second="t1"/>
      <ADD first="j" second="#1"/>
      <JMP to="loop2"/>
    <LABEL name="done2"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MUL target="t1" first="area" second="#1000000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>

  <LABEL name="element"/>
  <MUL target="t1" first="#2.0" second="x"/>
  <MUL first="t1" second="y"/>
  <ADD target="dx" first="t1" second="#1.0"/>
  <MUL target="t1" first="x" second="x"/>
  <MUL target="t2" first="#3.0" second="y"/>
  <MUL first="t2" second="y"/>
  <SUB target="dy" first="t1" second="t2"/>
  <MUL target="t1" first="dx" second="dx"/>
  <ADD target="t1" first="#1.0" second="t1"/>
  <MUL target="t2" first="dy" second="dy"/>
  <ADD first="t1" second="t2"/>
  <SQRT target="t1" source="t1"/>
  <RETURN from="t1"/>
</XMLVM>
