<!-- A moving sum over an array whose cells are doubles or, at random for `kinds` = 2, ints. -->
<XMLVM>
  <REGISTERS names="n kinds round i x sum"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="kinds" type="int" to="kinds"/>
  <RANDOM to="#m100000[#20000]" type="int" mul="kinds"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="fill"/>
    <LOAD register="x" index="m100000" offset="i"/>
    <CMP first="x" second="#0"/>
    <JGR to="is_int"/>
    <MOVE target="x" source="#1.5"/>
    <LABEL name="is_int"/>
    <STORE to="m1024" offset="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#20000"/>
    <JLT to="fill"/>
  <MOVE target="sum" source="#0.0"/>
  <MOVE target="round" source="#0"/>
  <LABEL name="each_round"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="each_i"/>
      <LOAD register="x" index="m1024" offset="i"/>
      <ADD first="sum" second="x"/>
      <LOAD register="x" index="m1033" offset="i"/>
      <ADD first="sum" second="x"/>
      <LOAD register="x" index="m1050" offset="i"/>
      <ADD first="sum" second="x"/>
      <LOAD register="x" index="m1101" offset="i"/>
      <ADD first="sum" second="x"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="#10000"/>
      <JLT to="each_i"/>
    <ADD first="round" second="#1"/>
    <CMP first="round" second="n"/>
    <JLT to="each_round"/>
  <SHOW register="sum"/>
  <QUIT/>
</XMLVM>
