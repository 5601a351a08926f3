<!-- A recursive routine whose arguments and results are doubles or, at random for `kinds` = 2, ints. -->
<XMLVM>
  <REGISTERS names="n kinds i j a b c depth x sum"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="kinds" type="int" to="kinds"/>
  <RANDOM to="#m1000[#4098]" type="int" mul="kinds"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="fill"/>
    <LOAD register="x" index="m1000" offset="i"/>
    <CMP first="x" second="#0"/>
    <JGR to="is_int"/>
    <MOVE target="x" source="#0.5"/>
    <LABEL name="is_int"/>
    <STORE to="m1000" offset="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#4098"/>
    <JLT to="fill"/>
  <MOVE target="sum" source="#0.0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <AND target="j" first="i" second="#4095"/>
    <LOAD register="a" index="m1000" offset="j"/>
    <LOAD register="b" index="m1001" offset="j"/>
    <LOAD register="c" index="m1002" offset="j"/>
    <LOCALCALL name="blend" to="x"><PARAM to="depth" from="#3"/></LOCALCALL>
    <ADD first="sum" second="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="sum"/>
  <QUIT/>
  <LABEL name="blend"/>
  <MUL target="x" first="a" second="b"/>
  <ADD first="x" second="c"/>
  <CMP first="depth" second="#0"/>
  <JEQ to="done"/>
  <SUB first="depth" second="#1"/>
  <LOCALCALL name="blend" to="j"><PARAM to="a" from="b"/><PARAM to="b" from="c"/><PARAM to="c" from="x"/></LOCALCALL>
  <ADD first="x" second="j"/>
  <LABEL name="done"/>
  <RETURN from="x"/>
</XMLVM>
