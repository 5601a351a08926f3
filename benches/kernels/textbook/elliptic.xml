<!-- A table of n incomplete elliptic integrals of the first kind, by Simpson's rule. -->
<XMLVM>
  <REGISTERS names="n TABLE p t1 a b t2 m total h sum t i"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="6"/>
  <ALLOC pointer="TABLE" length="n" type="double"/>
  <MOVE target="p" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="p" second="n"/>
    <JNLT to="done1"/>
    <CONV target="t1" register="p" to="double"/>
    <CONV target="t2" register="n" to="double"/>
    <DIV first="t1" second="t2"/>
    <LOCALCALL name="simpson" to="t1"><PARAM to="a" from="#0.0"/><PARAM to="b" from="#0.9"/><PARAM to="m" from="t1"/></LOCALCALL>
    <STORE topointed="TABLE" offset="p" from="t1"/>
    <ADD first="p" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="p" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="p" second="n"/>
    <JNLT to="done2"/>
    <LOAD register="t1" pointer="TABLE" offset="p"/>
    <ADD first="total" second="t1"/>
    <ADD first="p" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>

  <LABEL name="integrand"/>
  <MUL target="t1" first="t" second="t"/>
  <SUB target="t1" first="#1.0" second="t1"/>
  <MUL target="t2" first="m" second="t"/>
  <MUL first="t2" second="t"/>
  <SUB target="t2" first="#1.0" second="t2"/>
  <MUL first="t1" second="t2"/>
  <SQRT target="t1" source="t1"/>
  <DIV result="t1" first="#1.0" second="t1"/>
  <RETURN from="t1"/>

  <LABEL name="simpson"/>
  <SUB target="t1" first="b" second="a"/>
  <DIV result="h" first="t1" second="#1000.0"/>
  <LOCALCALL name="integrand" to="t1"><PARAM to="t" from="a"/><PARAM to="m" from="m"/></LOCALCALL>
  <LOCALCALL name="integrand" to="t2"><PARAM to="t" from="b"/><PARAM to="m" from="m"/></LOCALCALL>
  <ADD target="sum" first="t1" second="t2"/>
  <MOVE target="i" source="#1"/>
  <LABEL name="loop3"/>
    <CMP first="i" second="#1000"/>
    <JNLT to="done3"/>
    <MOD target="t1" first="i" second="#2"/>
    <CMP first="t1" second="#1"/>
    <JNEQ to="else4"/>
      <CONV target="t1" register="i" to="double"/>
      <MUL first="t1" second="h"/>
      <ADD target="t1" first="a" second="t1"/>
      <LOCALCALL name="integrand" to="t1"><PARAM to="t" from="t1"/><PARAM to="m" from="m"/></LOCALCALL>
      <MUL target="t1" first="#4.0" second="t1"/>
      <ADD first="sum" second="t1"/>
      <JMP to="end4"/>
    <LABEL name="else4"/>
      <CONV target="t1" register="i" to="double"/>
      <MUL first="t1" second="h"/>
      <ADD target="t1" first="a" second="t1"/>
      <LOCALCALL name="integrand" to="t1"><PARAM to="t" from="t1"/><PARAM to="m" from="m"/></LOCALCALL>
      <MUL target="t1" first="#2.0" second="t1"/>
      <ADD first="sum" second="t1"/>
    <LABEL name="end4"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <MUL target="t1" first="sum" second="h"/>
  <DIV first="t1" second="#3.0"/>
  <RETURN from="t1"/>
</XMLVM>
