<!-- A producer hands `n` numbers to a consumer, one at a time. -->
<XMLVM>
  <REGISTERS names="n i x sum"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <FORK name="consume"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="produce"/>
    <PUT key="item" at="i" from="i"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="produce"/>
  <QUIT/>
  <LABEL name="consume"/>
  <MOVE target="sum" source="#0"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <TAKE key="item" at="i" to="x"/>
    <ADD first="sum" second="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="sum"/>
  <QUIT/>
</XMLVM>
