<!-- Solves A x = b for a random n x n matrix, by Gaussian elimination with partial pivoting.
     As in Linpack, b holds the sums of the rows, so every unknown should come out as 1. -->
<XMLVM>
  <REGISTERS names="n width matrix spare x i j k row pivot_row best_row best factor a b error"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="100" help="how many unknowns"/>
  <CMP first="n" second="#1"/>
  <JLT to="too_small"/>

  <!-- The disk holds a spare row, then x, then the rows: n entries of A and one of b each. -->
  <ADD target="width" first="n" second="#1"/>
  <MOVE target="spare" source="#m0"/>
  <ADD target="x" first="spare" second="width"/>
  <ADD target="matrix" first="x" second="n"/>
  <LOCALCALL name="generate"/>
  <LOCALCALL name="eliminate"/>
  <LOCALCALL name="substitute" to="error"/>
  <OUTPUT name="largest_error" from="error"/> <!-- expect: largest_error: 3.219646771412954e-14 -->
  <QUIT/>

  <LABEL name="too_small"/>
  <FAIL message="n must be at least 1, not" from="n"/>

  <!-- Fills A with numbers between -0.5 and 0.5, and b with the sums of its rows. -->
  <LABEL name="generate"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="generate_row"/>
    <OPER target="row" op1="i" op2="width" op3="matrix" command="*+"/>
    <RANDOM to="row[n]"/>
    <MOVE target="b" source="#0.0"/>
    <MOVE target="j" source="#0"/>
    <LABEL name="centre_entry"/>
      <LOAD register="a" pointer="row" offset="j"/>
      <SUB first="a" second="#0.5"/>
      <STORE topointed="row" offset="j" from="a"/>
      <ADD first="b" second="a"/>
      <ADD first="j" second="#1"/>
      <CMP first="j" second="n"/>
      <JLT to="centre_entry"/>
    <STORE topointed="row" offset="n" from="b"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="generate_row"/>
  <RETURN/>

  <!-- Makes A upper triangular, one column k at a time. -->
  <LABEL name="eliminate"/>
  <MOVE target="k" source="#0"/>
  <LABEL name="next_column"/>
    <OPER target="pivot_row" op1="k" op2="width" op3="matrix" command="*+"/>
    <LOCALCALL name="find_pivot" to="best_row"/>
    <COPY to="spare[width]" from="best_row[width]"/>
    <COPY to="best_row[width]" from="pivot_row[width]"/>
    <COPY to="pivot_row[width]" from="spare[width]"/>
    <MOVE target="row" source="pivot_row"/>
    <ADD target="i" first="k" second="#1"/>
    <LABEL name="next_row"/>
      <CMP first="i" second="n"/>
      <JNLT to="column_done"/>
      <ADD first="row" second="width"/>
      <LOCALCALL name="reduce_row"/>
      <ADD first="i" second="#1"/>
      <JMP to="next_row"/>
    <LABEL name="column_done"/>
    <ADD first="k" second="#1"/>
    <CMP first="k" second="n"/>
    <JLT to="next_column"/>
  <RETURN/>

  <!-- Returns the row, from pivot_row down, whose entry in column k is largest in size. -->
  <LABEL name="find_pivot"/>
  <MOVE target="best" source="#-1.0"/>
  <MOVE target="row" source="pivot_row"/>
  <MOVE target="i" source="k"/>
  <LABEL name="try_row"/>
    <LOAD register="a" pointer="row" offset="k"/>
    <ABS source="a"/>
    <CMP first="a" second="best"/>
    <JNGR to="row_tried"/>
    <MOVE target="best" source="a"/>
    <MOVE target="best_row" source="row"/>
    <LABEL name="row_tried"/>
    <ADD first="row" second="width"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="try_row"/>
  <RETURN from="best_row"/>

  <!-- Subtracts from row the multiple of pivot_row that cancels its entry in column k. -->
  <LABEL name="reduce_row"/>
  <LOAD register="a" pointer="row" offset="k"/>
  <LOAD register="b" pointer="pivot_row" offset="k"/>
  <DIV result="factor" first="a" second="b"/>
  <ADD target="j" first="k" second="#1"/>
  <LABEL name="reduce_entry"/>
    <LOAD register="a" pointer="row" offset="j"/>
    <LOAD register="b" pointer="pivot_row" offset="j"/>
    <MUL first="b" second="factor"/>
    <SUB first="a" second="b"/>
    <STORE topointed="row" offset="j" from="a"/>
    <ADD first="j" second="#1"/>
    <CMP first="j" second="width"/>
    <JLT to="reduce_entry"/>
  <RETURN/>

  <!-- Finds x from the last row up, and returns how far its worst unknown is from 1. -->
  <LABEL name="substitute"/>
  <MOVE target="error" source="#0.0"/>
  <SUB target="i" first="n" second="#1"/>
  <LABEL name="next_unknown"/>
    <OPER target="row" op1="i" op2="width" op3="matrix" command="*+"/>
    <LOAD register="b" pointer="row" offset="n"/>
    <ADD target="j" first="i" second="#1"/>
    <LABEL name="next_known"/>
      <CMP first="j" second="n"/>
      <JNLT to="solve"/>
      <LOAD register="a" pointer="row" offset="j"/>
      <LOAD register="factor" pointer="x" offset="j"/>
      <MUL first="a" second="factor"/>
      <SUB first="b" second="a"/>
      <ADD first="j" second="#1"/>
      <JMP to="next_known"/>
    <LABEL name="solve"/>
    <LOAD register="a" pointer="row" offset="i"/>
    <DIV first="b" second="a"/>
    <STORE topointed="x" offset="i" from="b"/>
    <SUB first="b" second="#1.0"/>
    <ABS source="b"/>
    <MAX first="error" second="b"/>
    <SUB first="i" second="#1"/>
    <CMP first="i" second="#0"/>
    <JNLT to="next_unknown"/>
  <RETURN from="error"/>
</XMLVM>
