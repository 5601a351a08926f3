<!-- Two forks change 1,000 cells each of an array of `length`, `n` times over. -->
<XMLVM>
  <REGISTERS names="n length round i array slice x"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="length" type="int" to="length"/>
  <ALLOC pointer="array" length="length" type="double"/>
  <RANDOM to="array[length]"/>
  <MOVE target="round" source="#0"/>
  <LABEL name="each_round"/>
    <MOVE target="slice" source="array"/>
    <FORK name="halve" clone="slice[#1000]" to="slice[#1000]"/>
    <ADD first="slice" second="#1000"/>
    <FORK name="halve" clone="slice[#1000]" to="slice[#1000]"/>
    <JOIN/>
    <ADD first="round" second="#1"/>
    <CMP first="round" second="n"/>
    <JLT to="each_round"/>
  <LOAD register="x" pointer="array"/>
  <SHOW register="x"/>
  <QUIT/>
  <LABEL name="halve"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <LOAD register="x" pointer="slice" offset="i"/>
    <MUL first="x" second="#0.5"/>
    <ADD first="x" second="#1.0"/>
    <STORE topointed="slice" offset="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#1000"/>
    <JLT to="each_i"/>
  <RETURN from="slice[#1000]"/>
</XMLVM>
