<!-- Sums columns of a table of 2,000 rows, each of which is its own array unless `apart` is 0. -->
<XMLVM>
  <REGISTERS names="n apart round i j table row x sum"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="apart" type="int" to="apart"/>
  <MOVE target="sum" source="#0"/>
  <ALLOC pointer="table" length="#100000" type="int"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="make"/>
    <MUL target="x" first="i" second="#50"/>
    <ADD target="row" first="table" second="x"/>
    <CMP first="apart" second="#0"/>
    <JEQ to="made"/>
    <ALLOC pointer="row" length="#50" type="int"/>
    <LABEL name="made"/>
    <RANDOM to="row[#50]" type="int" mul="1000"/>
    <STORE to="m1000" offset="i" from="row"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#2000"/>
    <JLT to="make"/>
  <MOVE target="round" source="#0"/>
  <LABEL name="each_round"/>
    <MOVE target="j" source="#0"/>
    <LABEL name="each_j"/>
      <MOVE target="i" source="#0"/>
      <LABEL name="each_i"/>
        <LOAD register="row" index="m1000" offset="i"/>
        <LOAD register="x" pointer="row" offset="j"/>
        <ADD first="sum" second="x"/>
        <ADD first="i" second="#1"/>
        <CMP first="i" second="#2000"/>
        <JLT to="each_i"/>
      <ADD first="j" second="#1"/>
      <CMP first="j" second="#50"/>
      <JLT to="each_j"/>
    <ADD first="round" second="#1"/>
    <CMP first="round" second="n"/>
    <JLT to="each_round"/>
  <SHOW register="sum"/>
  <QUIT/>
</XMLVM>
