<!-- Heat leaves a rod whose ends are kept at zero. Each of several tasks owns a strip of the rod's
     cells, and before every step it swaps its outermost cells with its two neighbours.
     The rod starts as half a sine wave, and its total heat is shown every so many steps. -->
<XMLVM>
  <REGISTERS names="cells strips steps every step strip neighbour phase first length old new
                    i j left middle right heat part"/>
  <START/>
  <INPUT name="cells" type="int" to="cells" default="300" help="how many cells the rod has"/>
  <INPUT name="strips" type="int" to="strips" default="3" help="how many tasks share them"/>
  <INPUT name="steps" type="int" to="steps" default="100" help="how many steps to take"/>
  <INPUT name="every" type="int" to="every" default="50" help="the steps between two lines"/>
  <MIN target="i" first="strips" second="every"/>
  <CMP first="i" second="#1"/>
  <JLT to="bad_size"/>
  <CMP first="cells" second="strips"/>
  <JLT to="bad_size"/>

  <MOVE target="strip" source="#0"/>
  <LABEL name="fork_next"/>
    <FORK name="own_strip"/>
    <ADD first="strip" second="#1"/>
    <CMP first="strip" second="strips"/>
    <JLT to="fork_next"/>

  <!-- A fork's own lines would appear only at the join, so the strips report to this task. -->
  <MOVE target="step" source="#0"/>
  <LABEL name="report"/>
    <ADD first="step" second="every"/>
    <CMP first="step" second="steps"/>
    <JGR to="finished"/>
    <MOVE target="heat" source="#0.0"/>
    <MOVE target="strip" source="#0"/>
    <LABEL name="collect"/>
      <TAKE key="heat" at="step, strip" to="part"/>
      <ADD first="heat" second="part"/>
      <ADD first="strip" second="#1"/>
      <CMP first="strip" second="strips"/>
      <JLT to="collect"/>
    <SHOW text="step and heat:" from="step, heat"/>
    <!-- expect: step and heat: 50 191.36006108204455 -->
    <!-- expect: step and heat: 100 191.09966503603687 -->
    <JMP to="report"/>
  <LABEL name="finished"/>
  <QUIT/>

  <LABEL name="bad_size"/>
  <FAIL message="strips must be from 1 to cells, and every at least 1, not" from="strips, every"/>

  <!-- The strip is cells 1 to length of `old`, between two that belong to its neighbours. -->
  <LABEL name="own_strip"/>
  <OPER target="first" op1="cells" op2="strip" op3="strips" command="*/"/>
  <OPER target="length" op1="strip" op2="#1" op3="cells" op4="strips" op5="first" command="+*/-"/>
  <ADD target="j" first="length" second="#2"/>
  <MOVE target="old" source="#m0"/>
  <ADD target="new" first="old" second="j"/>
  <FILL to="old[j]" value="#0.0"/>
  <FILL to="new[j]" value="#0.0"/>
  <ADD target="j" first="cells" second="#1"/>
  <MOVE target="i" source="#1"/>
  <LABEL name="warm"/>
    <OPER target="middle" op1="first" op2="i" op3="#3.141592653589793" op4="j" command="+*/"/>
    <SIN source="middle"/>
    <STORE topointed="old" offset="i" from="middle"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="length"/>
    <JNGR to="warm"/>

  <MOVE target="step" source="#0"/>
  <LABEL name="next_step"/>
    <ADD first="step" second="#1"/>
    <CMP first="step" second="steps"/>
    <JGR to="finished"/>
    <LOCALCALL name="swap_edges"/>
    <LOCALCALL name="diffuse" to="heat"/>
    <MOVE target="i" source="old"/>
    <MOVE target="old" source="new"/>
    <MOVE target="new" source="i"/>
    <MOD target="phase" first="step" second="every"/>
    <CMP first="phase" second="#0"/>
    <JNEQ to="next_step"/>
    <PUT key="heat" at="step, strip" from="heat"/>
    <JMP to="next_step"/>

  <!-- An edge is named by the step, its owner and its reader. -->
  <LABEL name="swap_edges"/>
  <ADD target="neighbour" first="strip" second="#1"/>
  <CMP first="neighbour" second="strips"/>
  <JEQ to="swap_left"/>
    <LOAD register="right" pointer="old" offset="length"/>
    <PUT key="edge" at="step, strip, neighbour" from="right"/>
  <LABEL name="swap_left"/>
  <SUB target="neighbour" first="strip" second="#1"/>
  <CMP first="neighbour" second="#0"/>
  <JLT to="take_right"/>
    <LOAD register="left" pointer="old" offset="#1"/>
    <PUT key="edge" at="step, strip, neighbour" from="left"/>
    <TAKE key="edge" at="step, neighbour, strip" to="old[#1]"/>
  <LABEL name="take_right"/>
  <ADD target="neighbour" first="strip" second="#1"/>
  <CMP first="neighbour" second="strips"/>
  <JEQ to="swapped"/>
    <OPER target="j" op1="old" op2="length" op3="#1" command="++"/>
    <TAKE key="edge" at="step, neighbour, strip" to="j[#1]"/>
  <LABEL name="swapped"/>
  <RETURN/>

  <!-- Each cell keeps half of its heat and gives a quarter to either side. Returns their sum. -->
  <LABEL name="diffuse"/>
  <MOVE target="heat" source="#0.0"/>
  <MOVE target="i" source="#1"/>
  <LABEL name="next_cell"/>
    <SUB target="j" first="i" second="#1"/>
    <LOAD register="left" pointer="old" offset="j"/>
    <LOAD register="middle" pointer="old" offset="i"/>
    <ADD target="j" first="i" second="#1"/>
    <LOAD register="right" pointer="old" offset="j"/>
    <OPER target="middle" op1="middle" op2="#2.0" op3="left" op4="right" op5="#0.25" command="*++*"/>
    <STORE topointed="new" offset="i" from="middle"/>
    <ADD first="heat" second="middle"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="length"/>
    <JNGR to="next_cell"/>
  <RETURN from="heat"/>
</XMLVM>
