<!-- n fourth-order Runge-Kutta steps of the Lorenz system. -->
<XMLVM>
  <REGISTERS names="n x y z h half sixth i sx sy sz t1 t2 t3"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1000"/>
  <FILL to="m100-m102" value="#0.0"/>
  <MOVE target="x" source="#1.0"/>
  <MOVE target="y" source="#1.0"/>
  <MOVE target="z" source="#1.0"/>
  <MOVE target="h" source="#0.001"/>
  <MUL target="half" first="h" second="#0.5"/>
  <DIV result="sixth" first="h" second="#6.0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="i" second="n"/>
    <JNLT to="done1"/>
    <LOCALCALL name="slope"><PARAM to="x" from="x"/><PARAM to="y" from="y"/><PARAM to="z" from="z"/></LOCALCALL>
    <LOAD register="sx" index="100"/>
    <LOAD register="sy" index="101"/>
    <LOAD register="sz" index="102"/>
    <LOAD register="t1" index="100"/>
    <MUL target="t1" first="half" second="t1"/>
    <ADD target="t1" first="x" second="t1"/>
    <LOAD register="t2" index="101"/>
    <MUL target="t2" first="half" second="t2"/>
    <ADD target="t2" first="y" second="t2"/>
    <LOAD register="t3" index="102"/>
    <MUL target="t3" first="half" second="t3"/>
    <ADD target="t3" first="z" second="t3"/>
    <LOCALCALL name="slope"><PARAM to="x" from="t1"/><PARAM to="y" from="t2"/><PARAM to="z" from="t3"/></LOCALCALL>
    <LOAD register="t1" index="100"/>
    <MUL target="t1" first="#2.0" second="t1"/>
    <ADD first="sx" second="t1"/>
    <LOAD register="t1" index="101"/>
    <MUL target="t1" first="#2.0" second="t1"/>
    <ADD first="sy" second="t1"/>
    <LOAD register="t1" index="102"/>
    <MUL target="t1" first="#2.0" second="t1"/>
    <ADD first="sz" second="t1"/>
    <LOAD register="t1" index="100"/>
    <MUL target="t1" first="half" second="t1"/>
    <ADD target="t1" first="x" second="t1"/>
    <LOAD register="t2" index="101"/>
    <MUL target="t2" first="half" second="t2"/>
    <ADD target="t2" first="y" second="t2"/>
    <LOAD register="t3" index="102"/>
    <MUL target="t3" first="half" second="t3"/>
    <ADD target="t3" first="z" second="t3"/>
    <LOCALCALL name="slope"><PARAM to="x" from="t1"/><PARAM to="y" from="t2"/><PARAM to="z" from="t3"/></LOCALCALL>
    <LOAD register="t1" index="100"/>
    <MUL target="t1" first="#2.0" second="t1"/>
    <ADD first="sx" second="t1"/>
    <LOAD register="t1" index="101"/>
    <MUL target="t1" first="#2.0" second="t1"/>
    <ADD first="sy" second="t1"/>
    <LOAD register="t1" index="102"/>
    <MUL target="t1" first="#2.0" second="t1"/>
    <ADD first="sz" second="t1"/>
    <LOAD register="t1" index="100"/>
    <MUL target="t1" first="h" second="t1"/>
    <ADD target="t1" first="x" second="t1"/>
    <LOAD register="t2" index="101"/>
    <MUL target="t2" first="h" second="t2"/>
    <ADD target="t2" first="y" second="t2"/>
    <LOAD register="t3" index="102"/>
    <MUL target="t3" first="h" second="t3"/>
    <ADD target="t3" first="z" second="t3"/>
    <LOCALCALL name="slope"><PARAM to="x" from="t1"/><PARAM to="y" from="t2"/><PARAM to="z" from="t3"/></LOCALCALL>
    <LOAD register="t1" index="100"/>
    <ADD target="t1" first="sx" second="t1"/>
    <MUL target="t1" first="sixth" second="t1"/>
    <ADD first="x" second="t1"/>
    <LOAD register="t1" index="101"/>
    <ADD target="t1" first="sy" second="t1"/>
    <MUL target="t1" first="sixth" second="t1"/>
    <ADD first="y" second="t1"/>
    <LOAD register="t1" index="102"/>
    <ADD target="t1" first="sz" second="t1"/>
    <MUL target="t1" first="sixth" second="t1"/>
    <ADD first="z" second="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <ABS target="t1" source="x"/>
  <ABS target="t2" source="y"/>
  <ADD first="t1" second="t2"/>
  <ADD first="t1" second="z"/>
  <MUL first="t1" second="#1000000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>

  <LABEL name="slope"/>
  <SUB target="t1" first="y" second="x"/>
  <MUL target="t1" first="#10.0" second="t1"/>
  <STORE to="100" from="t1"/>
  <SUB target="t1" first="#28.0" second="z"/>
  <MUL target="t1" first="x" second="t1"/>
  <SUB first="t1" second="y"/>
  <STORE to="101" from="t1"/>
  <MUL target="t1" first="x" second="y"/>
  <MUL target="t2" first="#2.6666666666666665" second="z"/>
  <SUB first="t1" second="t2"/>
  <STORE to="102" from="t1"/>
  <RETURN/>
</XMLVM>
