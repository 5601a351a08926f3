<!-- Sixteen forks share n steps of a recurrence. Each step waits for the one before, so that a task leaves
     most of its core idle, and two hardware threads of one core do not slow each other. -->
<XMLVM>
  <REGISTERS names="n task slot x y"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <DIV result="n" first="n" second="#16"/>
  <MOVE target="task" source="#0"/>
  <LABEL name="fork_next"/>
    <ADD target="slot" first="#m0" second="task"/>
    <FORK name="chain" to="slot[#1]"/>
    <ADD first="task" second="#1"/>
    <CMP first="task" second="#16"/>
    <JLT to="fork_next"/>
  <JOIN/>
  <RETURN from="m0-m15"/>

  <LABEL name="chain"/>
  <ADD target="x" first="task" second="#2.0"/>
  <LABEL name="step"/>
    <SQRT target="y" source="x"/>
    <DIV result="x" first="#3.0" second="y"/>
    <SUB first="n" second="#1"/>
    <CMP first="n" second="#0"/>
    <JGR to="step"/>
  <RETURN from="x"/>
</XMLVM>
