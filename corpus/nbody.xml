<!-- Bodies under their own gravity, with G = 1, by the semi-implicit Euler method. In each step,
     each of several tasks moves a share of the bodies. The output is the energy before and after.

       xvm run corpus/nbody.xml bodies=corpus/lib/planets.csv

     That is the system of the Computer Language Benchmarks Game, whose published energies
     are -0.169075164 and, after 1000 steps, -0.169087605. -->
<!-- args: bodies=lib/planets.csv -->
<XMLVM>
  <REGISTERS names="size columns steps dt share keep moved end low high length body other slot"/>
  <REGISTERS names="mass x y z vx vy vz other_mass dx dy dz t squared energy"/>
  <START/>
  <INPUT name="bodies" type="double" at="#m0" count="size" columns="columns"
         help="a row for each body: mass, x, y, z, vx, vy, vz"/>
  <INPUT name="steps" type="int" to="steps" default="1000" help="how many steps"/>
  <INPUT name="dt" type="double" to="dt" default="0.01" help="the time that a step takes"/>
  <INPUT name="share" type="int" to="share" default="64" help="how many bodies a task moves"/>
  <INPUT name="keep" type="int" to="keep" default="0" help="1 also gives the output `bodies`"/>
  <CMP first="columns" second="#7"/>
  <JNEQ to="bad_table"/>
  <CMP first="share" second="#1"/>
  <JLT to="too_small"/>

  <!-- The bodies are in the cells from m0 up to end. From there on a step collects them, moved. -->
  <ADD target="end" first="#m0" second="size"/>
  <LOCALCALL name="measure" to="energy"/>
  <OUTPUT name="energy" from="energy"/> <!-- expect: energy: -0.16907516382852447 -->
  <LABEL name="next_step"/>
    <CMP first="steps" second="#0"/>
    <JNGR to="finished"/>
    <MOVE target="high" source="#m0"/>
    <LABEL name="fork_next"/>
      <MOVE target="low" source="high"/>
      <OPER target="length" op1="end" op2="low" op3="#7" command="-/"/>
      <MIN first="length" second="share"/>
      <MUL first="length" second="#7"/>
      <ADD target="high" first="low" second="length"/>
      <ADD target="moved" first="low" second="size"/>
      <FORK name="move_share" to="moved[length]" clone="#m0[size]"/>
      <CMP first="high" second="end"/>
      <JLT to="fork_next"/>
    <JOIN/>
    <COPY to="#m0[size]" from="end[size]"/>
    <SUB first="steps" second="#1"/>
    <JMP to="next_step"/>

  <LABEL name="finished"/>
  <LOCALCALL name="measure" to="energy"/>
  <OUTPUT name="energy" from="energy"/> <!-- expect: energy: -0.1690876052346058 -->
  <CMP first="keep" second="#0"/>
  <JEQ to="done"/>
  <OUTPUT name="bodies" from="#m0[size]" columns="#7"/>
  <LABEL name="done"/>
  <QUIT/>

  <LABEL name="bad_table"/>
  <FAIL message="bodies must have 7 columns, not" from="columns"/>
  <LABEL name="too_small"/>
  <FAIL message="share must be at least 1, not" from="share"/>

  <!-- Returns the bodies in the cells from low up to high, one step later. -->
  <LABEL name="move_share"/>
  <MOVE target="body" source="low"/>
  <LABEL name="next_body"/>
    <COPY to="mass, x, y, z, vx, vy, vz" from="body[#7]"/>
    <MOVE target="other" source="#m0"/>
    <LABEL name="next_pull"/>
      <CMP first="other" second="body"/>
      <JEQ to="pulled"/>
      <LOCALCALL name="separation" to="other_mass, dx, dy, dz, squared"/>
      <SQRT source="squared" target="t"/>
      <OPER target="t" op1="dt" op2="other_mass" op3="squared" op4="t" command="*//"/>
      <OPER target="vx" op1="dx" op2="t" op3="vx" command="*+"/>
      <OPER target="vy" op1="dy" op2="t" op3="vy" command="*+"/>
      <OPER target="vz" op1="dz" op2="t" op3="vz" command="*+"/>
      <LABEL name="pulled"/>
      <ADD first="other" second="#7"/>
      <CMP first="other" second="end"/>
      <JLT to="next_pull"/>
    <OPER target="x" op1="vx" op2="dt" op3="x" command="*+"/>
    <OPER target="y" op1="vy" op2="dt" op3="y" command="*+"/>
    <OPER target="z" op1="vz" op2="dt" op3="z" command="*+"/>
    <ADD target="slot" first="body" second="size"/>
    <COPY to="slot[#7]" from="mass, x, y, z, vx, vy, vz"/>
    <ADD first="body" second="#7"/>
    <CMP first="body" second="high"/>
    <JLT to="next_body"/>
  <RETURN from="moved[length]"/>

  <!-- Returns the kinetic energy of all bodies plus the potential energy of all pairs. -->
  <LABEL name="measure"/>
  <MOVE target="energy" source="#0.0"/>
  <MOVE target="body" source="#m0"/>
  <LABEL name="measure_body"/>
    <COPY to="mass, x, y, z, vx, vy, vz" from="body[#7]"/>
    <MUL target="t" first="vx" second="vx"/>
    <OPER target="t" op1="vy" op2="vy" op3="t" command="*+"/>
    <OPER target="energy" op1="vz" op2="vz" op3="t" op4="mass" op5="#0.5" op6="energy" command="*+**+"/>
    <MOVE target="other" source="#m0"/>
    <LABEL name="measure_pair"/>
      <CMP first="other" second="body"/>
      <JEQ to="measured"/>
      <LOCALCALL name="separation" to="other_mass, dx, dy, dz, squared"/>
      <SQRT source="squared" target="t"/>
      <OPER target="t" op1="mass" op2="other_mass" op3="t" command="*/"/>
      <SUB first="energy" second="t"/>
      <ADD first="other" second="#7"/>
      <JMP to="measure_pair"/>
    <LABEL name="measured"/>
    <ADD first="body" second="#7"/>
    <CMP first="body" second="end"/>
    <JLT to="measure_body"/>
  <RETURN from="energy"/>

  <!-- Returns the mass of the body at other, the way to it from x, y, z, and that way's square. -->
  <LABEL name="separation"/>
  <LOAD register="other_mass" pointer="other"/>
  <LOAD register="dx" pointer="other" offset="#1"/>
  <LOAD register="dy" pointer="other" offset="#2"/>
  <LOAD register="dz" pointer="other" offset="#3"/>
  <SUB first="dx" second="x"/>
  <SUB first="dy" second="y"/>
  <SUB first="dz" second="z"/>
  <MUL target="squared" first="dx" second="dx"/>
  <OPER target="squared" op1="dy" op2="dy" op3="squared" command="*+"/>
  <OPER target="squared" op1="dz" op2="dz" op3="squared" command="*+"/>
  <RETURN from="other_mass, dx, dy, dz, squared"/>
</XMLVM>
