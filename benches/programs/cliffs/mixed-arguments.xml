<!-- A routine weighs its five arguments, which are doubles or, at random for `kinds` = 2, ints. -->
<XMLVM>
  <REGISTERS names="n kinds i j a b c d e x sum"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="kinds" type="int" to="kinds"/>
  <RANDOM to="#m1000[#4100]" type="int" mul="kinds"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="fill"/>
    <LOAD register="x" index="m1000" offset="i"/>
    <CMP first="x" second="#0"/>
    <JGR to="is_int"/>
    <MOVE target="x" source="#0.5"/>
    <LABEL name="is_int"/>
    <STORE to="m1000" offset="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#4100"/>
    <JLT to="fill"/>
  <MOVE target="sum" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <AND target="j" first="i" second="#4095"/>
    <LOAD register="a" index="m1000" offset="j"/>
    <LOAD register="b" index="m1001" offset="j"/>
    <LOAD register="c" index="m1002" offset="j"/>
    <LOAD register="d" index="m1003" offset="j"/>
    <LOAD register="e" index="m1004" offset="j"/>
    <LOCALCALL name="weigh" to="x"><PARAM from="a"/><PARAM from="b"/><PARAM from="c"/><PARAM from="d"/><PARAM from="e"/></LOCALCALL>
    <ADD first="sum" second="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="sum"/>
  <QUIT/>
  <LABEL name="weigh"/>
  <MOVE target="x" source="#0.0"/>
  <LOAD register="a" index="m1"/>
  <ADD first="x" second="a"/>
  <MUL first="x" second="#0.5"/>
  <LOAD register="a" index="m2"/>
  <ADD first="x" second="a"/>
  <MUL first="x" second="#0.5"/>
  <LOAD register="a" index="m3"/>
  <ADD first="x" second="a"/>
  <MUL first="x" second="#0.5"/>
  <LOAD register="a" index="m4"/>
  <ADD first="x" second="a"/>
  <MUL first="x" second="#0.5"/>
  <LOAD register="a" index="m5"/>
  <ADD first="x" second="a"/>
  <RETURN from="x"/>
</XMLVM>
