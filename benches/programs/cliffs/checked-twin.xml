<!-- Smooths a ring of numbers, with unchecked loads and stores, and doubles. -->
<XMLVM>
  <REGISTERS names="n length round i next array x y"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <MOVE target="length" source="#10000"/>
  <ALLOC pointer="array" length="length" type="double"/>
  <STORE topointed="array" offset="#0" from="#1000.0"/>
  <MOVE target="round" source="#0"/>
  <LABEL name="each_round"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="each_i"/>
      <ADD target="next" first="i" second="#7"/>
      <MOD first="next" second="length"/>
      <LOAD register="x" pointer="array" offset="i"/>
      <LOAD register="y" pointer="array" offset="next"/>
      <ADD first="x" second="y"/>
      <MUL first="x" second="#0.5"/>
      <ADD first="x" second="#0.25"/>
      <STORE topointed="array" offset="i" from="x"/>
      <ADD first="i" second="#1"/>
      <CMP first="i" second="length"/>
      <JLT to="each_i"/>
    <ADD first="round" second="#1"/>
    <CMP first="round" second="n"/>
    <JLT to="each_round"/>
  <SHOW register="x"/>
  <QUIT/>
</XMLVM>
