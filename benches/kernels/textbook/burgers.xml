<!-- n Lax-Friedrichs steps of Burgers' equation on a ring. -->
<XMLVM>
  <REGISTERS names="n U NEXT i x t1 t2 step u t3 total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="5"/>
  <ALLOC pointer="U" length="#2002" type="double"/>
  <ALLOC pointer="NEXT" length="#2002" type="double"/>
  <MOVE target="i" source="#1"/>
  <CMP first="i" second="#2000"/>
  <JNLE to="done1"/>
  <LABEL name="loop1"/>
    <CONV target="t1" register="i" to="double"/>
    <SUB first="t1" second="#0.5"/>
    <DIV result="x" first="t1" second="#2000.0"/>
    <MUL target="t1" first="#16.0" second="x"/>
    <MUL first="t1" second="x"/>
    <SUB target="t2" first="#1.0" second="x"/>
    <MUL first="t1" second="t2"/>
    <SUB target="t2" first="#1.0" second="x"/>
    <MUL first="t1" second="t2"/>
    <ADD target="t1" first="#0.2" second="t1"/>
    <STORE array="U[#2002]" at="i" from="t1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#2000"/>
    <JLE to="loop1"/>
  <LABEL name="done1"/>
  <MOVE target="step" source="#0"/>
  <CMP first="step" second="n"/>
  <JNLT to="done2"/>
  <LABEL name="loop2"/>
    <LOAD register="t1" array="U[#2002]" at="#2000"/>
    <STORE array="U[#2002]" at="#0" from="t1"/>
    <LOAD register="t1" array="U[#2002]" at="#1"/>
    <STORE array="U[#2002]" at="#2001" from="t1"/>
    <MOVE target="i" source="#1"/>
    <CMP first="i" second="#2000"/>
    <JNLE to="done3"/>
    <LABEL name="loop3"/>
      <SUB target="t1" first="i" second="#1"/>
      <LOAD register="t1" array="U[#2002]" at="t1"/>
      <ADD target="t2" first="i" second="#1"/>
      <LOAD register="t2" array="U[#2002]" at="t2"/>
      <ADD first="t1" second="t2"/>
      <MUL target="t1" first="#0.5" second="t1"/>
      <ADD target="t2" first="i" second="#1"/>
      <LOAD register="t2" array="U[#2002]" at="t2"/>
      <LOCALCALL name="flux" to="t2"><PARAM to="u" from="t2"/></LOCALCALL>
      <SUB target="t3" first="i" second="#1"/>
      <LOAD register="t3" array="U[#2002]" at="t3"/>
      <LOCALCALL name="flux" to="t3"><PARAM to="u" from="t3"/></LOCALCALL>
      <SUB first="t2" second="t3"/>
      <MUL target="t2" first="#0.25" second="t2"/>
      <SUB first="t1" second="t2"/>
      <STORE array="NEXT[#2002]" at="i" from="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#2000"/>
      <JLE to="loop3"/>
    <LABEL name="done3"/>
    <MOVE target="i" source="#1"/>
    <CMP first="i" second="#2000"/>
    <JNLE to="done4"/>
    <LABEL name="loop4"/>
      <LOAD register="t1" array="NEXT[#2002]" at="i"/>
      <STORE array="U[#2002]" at="i" from="t1"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#2000"/>
      <JLE to="loop4"/>
    <LABEL name="done4"/>
    <ADD first="step" second="#1"/>
    <CMP first="step" second="n"/>
    <JLT to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="i" source="#1"/>
  <CMP first="i" second="#2000"/>
  <JNLE to="done5"/>
  <LABEL name="loop5"/>
    <LOAD register="t1" array="U[#2002]" at="i"/>
    <LOAD register="t2" array="U[#2002]" at="i"/>
    <MUL first="t1" second="t2"/>
    <CONV target="t2" register="i" to="double"/>
    <MUL first="t1" second="t2"/>
    <ADD first="total" second="t1"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#2000"/>
    <JLE to="loop5"/>
  <LABEL name="done5"/>
  <MUL target="t1" first="total" second="#1000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>

  <LABEL name="flux"/>
  <MUL target="t1" first="#0.5" second="u"/>
  <MUL first="t1" second="u"/>
  <RETURN from="t1"/>
</XMLVM>
