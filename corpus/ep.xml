<!-- EP, the embarrassingly parallel kernel of the NAS Parallel Benchmarks. It draws 2^m points in a
     square, turns those inside the unit circle into pairs of Gaussian deviates, sums them, and
     counts them in square rings. Each batch of 65,536 points is a task.

     The default is class S. Its published sums are -3.247834652034740e3 and -6.958407078382297e3,
     to a relative 1e-8. Classes W and A are m=25 and m=28. The checks below are for a small m. -->
<!-- args: m=12 -->
<XMLVM>
  <REGISTERS names="m size batches batch seed leap results slot i ring count pairs"/>
  <REGISTERS names="x y t scale sx sy"/>
  <START/>
  <INPUT name="m" type="int" to="m" default="24" help="2 to this power is how many points are drawn"/>
  <CMP first="m" second="#1"/>
  <JLT to="bad_size"/>
  <CMP first="m" second="#40"/>
  <JGR to="bad_size"/>

  <!-- The generator is seed = 5^13 * seed mod 2^46. Squaring 5^13 again and again gives the
       factor that leaps over one batch, which takes two draws for each point. -->
  <MOVE target="leap" source="#1220703125"/>
  <MIN target="i" first="m" second="#16"/>
  <SHL target="size" first="#1" second="i"/>
  <LABEL name="square"/>
    <MUL first="leap" second="leap" wrap="true"/>
    <SUB first="i" second="#1"/>
    <CMP first="i" second="#0"/>
    <JNLT to="square"/>

  <!-- A batch gives twelve values: its two sums, and its counts in ten rings. -->
  <SHL target="batches" first="#1" second="m"/>
  <DIV first="batches" second="size"/>
  <MOVE target="seed" source="#271828183"/>
  <MOVE target="results" source="#m10"/>
  <MOVE target="batch" source="#0"/>
  <LABEL name="fork_next"/>
    <OPER target="slot" op1="batch" op2="#12" op3="results" command="*+"/>
    <FORK name="draw_batch" to="slot[#12]"/>
    <MUL first="seed" second="leap" wrap="true"/>
    <ADD first="batch" second="#1"/>
    <CMP first="batch" second="batches"/>
    <JLT to="fork_next"/>
  <JOIN/>

  <LOCALCALL name="clear" to="sx, sy"/>
  <MOVE target="pairs" source="#0"/>
  <MOVE target="batch" source="#0"/>
  <LABEL name="collect"/>
    <OPER target="slot" op1="batch" op2="#12" op3="results" command="*+"/>
    <COPY to="x, y" from="slot[#2]"/>
    <ADD first="sx" second="x"/>
    <ADD first="sy" second="y"/>
    <ADD first="slot" second="#2"/>
    <MOVE target="ring" source="#m0"/>
    <LABEL name="collect_ring"/>
      <LOAD register="count" pointer="slot"/>
      <ADD first="pairs" second="count"/>
      <LOAD register="i" pointer="ring"/>
      <ADD first="count" second="i"/>
      <STORE topointed="ring" from="count"/>
      <ADD first="slot" second="#1"/>
      <ADD first="ring" second="#1"/>
      <CMP first="ring" second="results"/>
      <JLT to="collect_ring"/>
    <ADD first="batch" second="#1"/>
    <CMP first="batch" second="batches"/>
    <JLT to="collect"/>
  <OUTPUT name="pairs" from="pairs"/> <!-- expect: pairs: 3178 -->
  <OUTPUT name="sums" from="sx, sy"/> <!-- expect: sums: -108.86635953023685 67.47355257976993 -->
  <OUTPUT name="counts" from="m0-m9"/> <!-- expect: counts: 1468 1413 280 16 1 0 0 0 0 0 -->
  <QUIT/>

  <LABEL name="bad_size"/>
  <FAIL message="m must be from 1 to 40, not" from="m"/>

  <!-- Clears the counts, which are in m0 to m9, and returns two sums of nothing. -->
  <LABEL name="clear"/>
  <FILL to="m0-m9" value="#0"/>
  <RETURN from="#0.0, #0.0"/>

  <!-- Returns the sums and the counts of the size points that follow seed. -->
  <LABEL name="draw_batch"/>
  <LOCALCALL name="clear" to="sx, sy"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="next_point"/>
    <!-- A seed divided by 2^45, less 1, lies between -1 and 1. -->
    <MUL first="seed" second="#1220703125" wrap="true"/>
    <AND first="seed" second="#0x3FFFFFFFFFFF"/>
    <OPER target="x" op1="seed" op2="#35184372088832.0" op3="#1.0" command="/-"/>
    <MUL first="seed" second="#1220703125" wrap="true"/>
    <AND first="seed" second="#0x3FFFFFFFFFFF"/>
    <OPER target="y" op1="seed" op2="#35184372088832.0" op3="#1.0" command="/-"/>
    <MUL target="t" first="y" second="y"/>
    <OPER target="t" op1="x" op2="x" op3="t" command="*+"/>
    <CMP first="t" second="#1.0"/>
    <JGR to="point_done"/>

    <!-- The polar method: scale by the root of -2 log(t) / t. -->
    <LOG source="t" target="scale"/>
    <OPER target="scale" op1="scale" op2="#-2.0" op3="t" command="*/"/>
    <SQRT source="scale"/>
    <MUL first="x" second="scale"/>
    <MUL first="y" second="scale"/>
    <ADD first="sx" second="x"/>
    <ADD first="sy" second="y"/>

    <ABS source="x"/>
    <ABS source="y"/>
    <MAX first="x" second="y"/>
    <CONV register="x" to="int" target="ring"/>
    <LOAD register="count" index="m0" offset="ring"/>
    <ADD first="count" second="#1"/>
    <STORE to="m0" offset="ring" from="count"/>
    <LABEL name="point_done"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="size"/>
    <JLT to="next_point"/>
  <RETURN from="sx, sy, m0-m9"/>
</XMLVM>
