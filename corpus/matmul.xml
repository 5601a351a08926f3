<!-- The product of two matrices. Each of several tasks works out a band of its rows.

       xvm run corpus/matmul.xml a=corpus/lib/a.csv b=corpus/lib/b.csv -->
<!-- args: a=lib/a.csv b=lib/b.csv -->
<XMLVM>
  <REGISTERS names="a a_size b b_size product rows inner columns tasks task low high"/>
  <REGISTERS names="band band_size result result_size a_row b_row row k j factor x sum"/>
  <START/>
  <!-- The disk holds a, b and their product, each row by row. -->
  <MOVE target="a" source="#m0"/>
  <INPUT name="a" type="double" at="a" count="a_size" columns="inner" help="the left matrix"/>
  <ADD target="b" first="a" second="a_size"/>
  <INPUT name="b" type="double" at="b" count="b_size" columns="columns" help="the right matrix"/>
  <ADD target="product" first="b" second="b_size"/>
  <INPUT name="tasks" type="int" to="tasks" default="16" help="how many tasks share the work"/>
  <MIN target="k" first="a_size" second="b_size"/>
  <MIN first="k" second="tasks"/>
  <CMP first="k" second="#1"/>
  <JLT to="too_small"/>
  <DIV result="k" first="b_size" second="columns"/>
  <CMP first="k" second="inner"/>
  <JNEQ to="mismatch"/>
  <DIV result="rows" first="a_size" second="inner"/>

  <!-- A task gets its own rows of a, and all of b. -->
  <MOVE target="task" source="#0"/>
  <MOVE target="high" source="#0"/>
  <LABEL name="fork_next"/>
    <ADD first="task" second="#1"/>
    <MOVE target="low" source="high"/>
    <OPER target="high" op1="rows" op2="task" op3="tasks" command="*/"/>
    <OPER target="band" op1="low" op2="inner" op3="a" command="*+"/>
    <OPER target="band_size" op1="high" op2="low" op3="inner" command="-*"/>
    <OPER target="result" op1="low" op2="columns" op3="product" command="*+"/>
    <OPER target="result_size" op1="high" op2="low" op3="columns" command="-*"/>
    <FORK name="multiply_band" to="result[result_size]" clone="band[band_size], b[b_size]"/>
    <CMP first="task" second="tasks"/>
    <JLT to="fork_next"/>
  <JOIN/>

  <MUL target="result_size" first="rows" second="columns"/>
  <!-- expect: product: 58.0 64.0 139.0 154.0 -->
  <OUTPUT name="product" from="product[result_size]" columns="columns"/>
  <QUIT/>

  <LABEL name="too_small"/>
  <FAIL message="tasks and the sizes of a and b must be at least 1, not" from="tasks, a_size, b_size"/>
  <LABEL name="mismatch"/>
  <FAIL message="a must have as many columns as b has rows, not" from="inner, k"/>

  <!-- Returns the rows from low to high - 1. Each is a sum of multiples of the rows of b, so the
       innermost loop walks along consecutive cells. -->
  <LABEL name="multiply_band"/>
  <FILL to="result[result_size]" value="#0.0"/>
  <LABEL name="next_row"/>
    <CMP first="low" second="high"/>
    <JNLT to="band_done"/>
    <OPER target="a_row" op1="low" op2="inner" op3="a" command="*+"/>
    <OPER target="row" op1="low" op2="columns" op3="product" command="*+"/>
    <MOVE target="k" source="#0"/>
    <LABEL name="next_term"/>
      <LOAD register="factor" pointer="a_row" offset="k"/>
      <OPER target="b_row" op1="k" op2="columns" op3="b" command="*+"/>
      <MOVE target="j" source="#0"/>
      <LABEL name="next_column"/>
        <LOAD register="x" pointer="b_row" offset="j"/>
        <LOAD register="sum" pointer="row" offset="j"/>
        <OPER target="sum" op1="factor" op2="x" op3="sum" command="*+"/>
        <STORE topointed="row" offset="j" from="sum"/>
        <ADD first="j" second="#1"/>
        <CMP first="j" second="columns"/>
        <JLT to="next_column"/>
      <ADD first="k" second="#1"/>
      <CMP first="k" second="inner"/>
      <JLT to="next_term"/>
    <ADD first="low" second="#1"/>
    <JMP to="next_row"/>
  <LABEL name="band_done"/>
  <RETURN from="result[result_size]"/>
</XMLVM>
