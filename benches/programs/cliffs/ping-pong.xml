<!-- Two tasks pass a number back and forth `n` times. -->
<XMLVM>
  <REGISTERS names="n i x"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <MOVE target="x" source="#0"/>
  <FORK name="answer"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="ask"/>
    <PUT key="ping" at="i" from="x"/>
    <TAKE key="pong" at="i" to="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="ask"/>
  <SHOW register="x"/>
  <QUIT/>
  <LABEL name="answer"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <TAKE key="ping" at="i" to="x"/>
    <ADD first="x" second="#1"/>
    <PUT key="pong" at="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <QUIT/>
</XMLVM>
