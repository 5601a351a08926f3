<!-- Pi as the integral of 4 / (1 + x * x) from 0 to 1, by the midpoint rule on n strips.
     Each of several tasks takes an equal share of the strips. -->
<XMLVM>
  <REGISTERS names="n tasks task sums slot low high width x y part total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="1000000" help="how many strips"/>
  <INPUT name="tasks" type="int" to="tasks" default="16" help="how many tasks share the work"/>
  <MIN target="low" first="n" second="tasks"/>
  <CMP first="low" second="#1"/>
  <JLT to="too_small"/>
  <DIV result="width" first="#1.0" second="n"/>

  <!-- Task t takes the strips from n * t / tasks up to the next task's start, into cell t. -->
  <MOVE target="sums" source="#m0"/>
  <MOVE target="task" source="#0"/>
  <MOVE target="high" source="#0"/>
  <LABEL name="fork_next"/>
    <ADD target="slot" first="sums" second="task"/>
    <ADD first="task" second="#1"/>
    <MOVE target="low" source="high"/>
    <OPER target="high" op1="n" op2="task" op3="tasks" command="*/"/>
    <FORK name="add_strips" to="slot[#1]"/>
    <CMP first="task" second="tasks"/>
    <JLT to="fork_next"/>
  <JOIN/>

  <MOVE target="total" source="#0.0"/>
  <MOVE target="task" source="#0"/>
  <LABEL name="collect"/>
    <LOAD register="part" pointer="sums" offset="task"/>
    <ADD first="total" second="part"/>
    <ADD first="task" second="#1"/>
    <CMP first="task" second="tasks"/>
    <JLT to="collect"/>
  <MUL first="total" second="width"/>
  <OUTPUT name="pi" from="total"/> <!-- expect: pi: 3.141592653589872 -->
  <QUIT/>

  <LABEL name="too_small"/>
  <FAIL message="n and tasks must be at least 1, not" from="n, tasks"/>

  <!-- Returns the summed heights of the strips from low to high - 1. -->
  <LABEL name="add_strips"/>
  <MOVE target="part" source="#0.0"/>
  <LABEL name="next_strip"/>
    <CMP first="low" second="high"/>
    <JNLT to="added"/>
    <OPER target="x" op1="low" op2="#0.5" op3="width" command="+*"/>
    <LOCALCALL name="height" to="y"/>
    <ADD first="part" second="y"/>
    <ADD first="low" second="#1"/>
    <JMP to="next_strip"/>
  <LABEL name="added"/>
  <RETURN from="part"/>

  <!-- The function to integrate, at x. -->
  <LABEL name="height"/>
  <OPER target="y" op1="x" op2="x" op3="#1.0" command="*+"/>
  <DIV result="y" first="#4.0" second="y"/>
  <RETURN from="y"/>
</XMLVM>
