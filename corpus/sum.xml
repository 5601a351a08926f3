<!-- Adds the ints from 0 to n - 1. Each of several tasks takes an equal share of them. -->
<XMLVM>
  <REGISTERS names="n tasks task sums slot low high part total"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="4000000" help="how many ints to add"/>
  <INPUT name="tasks" type="int" to="tasks" default="16" help="how many tasks share the work"/>
  <CMP first="tasks" second="#1"/>
  <JLT to="no_tasks"/>

  <!-- Task t adds the ints from n * t / tasks up to the next task's start, into cell t. -->
  <MOVE target="sums" source="#m0"/>
  <MOVE target="task" source="#0"/>
  <MOVE target="high" source="#0"/>
  <LABEL name="fork_next"/>
    <ADD target="slot" first="sums" second="task"/>
    <ADD first="task" second="#1"/>
    <MOVE target="low" source="high"/>
    <OPER target="high" op1="n" op2="task" op3="tasks" command="*/"/>
    <FORK name="add_share" to="slot[#1]"/>
    <CMP first="task" second="tasks"/>
    <JLT to="fork_next"/>
  <JOIN/>

  <MOVE target="total" source="#0"/>
  <MOVE target="task" source="#0"/>
  <LABEL name="collect"/>
    <LOAD register="part" pointer="sums" offset="task"/>
    <ADD first="total" second="part"/>
    <ADD first="task" second="#1"/>
    <CMP first="task" second="tasks"/>
    <JLT to="collect"/>
  <OUTPUT name="sum" from="total"/> <!-- expect: sum: 7999998000000 -->
  <QUIT/>

  <LABEL name="no_tasks"/>
  <FAIL message="tasks must be at least 1, not" from="tasks"/>

  <!-- Returns the sum of the ints from low to high - 1. -->
  <LABEL name="add_share"/>
  <MOVE target="part" source="#0"/>
  <LABEL name="add_next"/>
    <CMP first="low" second="high"/>
    <JNLT to="added"/>
    <ADD first="part" second="low"/>
    <ADD first="low" second="#1"/>
    <JMP to="add_next"/>
  <LABEL name="added"/>
  <RETURN from="part"/>
</XMLVM>
