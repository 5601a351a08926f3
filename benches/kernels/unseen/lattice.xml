<!-- Prices American puts at n strikes by backward induction on a binomial tree. -->
<XMLVM>
  <REGISTERS names="n STOCK VALUE total k t1 strike up down growth p t2 discount lowest i level value t3"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1"/>
  <ALLOC pointer="STOCK" length="#151" type="double"/>
  <ALLOC pointer="VALUE" length="#151" type="double"/>
  <MOVE target="total" source="#0.0"/>
  <MOVE target="k" source="#0"/>
  <LABEL name="loop1"/>
    <CMP first="k" second="n"/>
    <JNLT to="done1"/>
    <MUL target="t1" first="#40.0" second="k"/>
    <DIV first="t1" second="n"/>
    <ADD target="t1" first="#80.0" second="t1"/>
    <LOCALCALL name="price" to="t1"><PARAM to="strike" from="t1"/></LOCALCALL>
    <ADD first="total" second="t1"/>
    <ADD first="k" second="#1"/>
    <JMP to="loop1"/>
  <LABEL name="done1"/>
  <MUL target="t1" first="total" second="#1000000.0"/>
  <CONV target="t1" register="t1" to="int"/>
  <RETURN from="t1"/>

  <LABEL name="price"/>
  <SQRT target="t1" source="#0.006666666666666667"/>
  <MUL target="t1" first="#0.25" second="t1"/>
  <ADD target="up" first="#1.0" second="t1"/>
  <DIV result="down" first="#1.0" second="up"/>
  <MOVE target="growth" source="#1.0002666666666666"/>
  <SUB target="t1" first="growth" second="down"/>
  <SUB target="t2" first="up" second="down"/>
  <DIV result="p" first="t1" second="t2"/>
  <DIV result="discount" first="#1.0" second="growth"/>
  <MOVE target="lowest" source="#100.0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop2"/>
    <CMP first="i" second="#150"/>
    <JNLT to="done2"/>
    <MUL first="lowest" second="down"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop2"/>
  <LABEL name="done2"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="loop3"/>
    <CMP first="i" second="#150"/>
    <JNLE to="done3"/>
    <STORE array="STOCK[#151]" at="i" from="lowest"/>
    <STORE array="VALUE[#151]" at="i" from="#0.0"/>
    <CMP first="strike" second="lowest"/>
    <JNGR to="end4"/>
      <SUB target="t1" first="strike" second="lowest"/>
      <STORE array="VALUE[#151]" at="i" from="t1"/>
    <LABEL name="end4"/>
    <MUL target="t1" first="up" second="up"/>
    <MUL first="lowest" second="t1"/>
    <ADD first="i" second="#1"/>
    <JMP to="loop3"/>
  <LABEL name="done3"/>
  <MOVE target="level" source="#149"/>
  <LABEL name="loop5"/>
    <CMP first="level" second="#0"/>
    <JNGE to="done5"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="loop6"/>
      <CMP first="i" second="level"/>
      <JNLE to="done6"/>
      <LOAD register="t1" array="STOCK[#151]" at="i"/>
      <MUL first="t1" second="up"/>
      <STORE array="STOCK[#151]" at="i" from="t1"/>
      <ADD target="t1" first="i" second="#1"/>
      <LOAD register="t1" array="VALUE[#151]" at="t1"/>
      <MUL target="t1" first="p" second="t1"/>
      <SUB target="t2" first="#1.0" second="p"/>
      <LOAD register="t3" array="VALUE[#151]" at="i"/>
      <MUL first="t2" second="t3"/>
      <ADD first="t1" second="t2"/>
      <MUL target="value" first="discount" second="t1"/>
      <LOAD register="t1" array="STOCK[#151]" at="i"/>
      <SUB target="t1" first="strike" second="t1"/>
      <CMP first="t1" second="value"/>
      <JNGR to="end7"/>
        <LOAD register="t1" array="STOCK[#151]" at="i"/>
        <SUB target="value" first="strike" second="t1"/>
      <LABEL name="end7"/>
      <STORE array="VALUE[#151]" at="i" from="value"/>
      <ADD first="i" second="#1"/>
      <JMP to="loop6"/>
    <LABEL name="done6"/>
    <SUB first="level" second="#1"/>
    <JMP to="loop5"/>
  <LABEL name="done5"/>
  <LOAD register="t1" array="VALUE[#151]" at="#0"/>
  <RETURN from="t1"/>
</XMLVM>
