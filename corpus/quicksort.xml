<!-- Sorts n random ints. Each large partition forks its lower part and sorts the upper one itself. -->
<XMLVM>
  <REGISTERS names="n grain data first last left right length pivot a b checksum"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="100000" help="how many ints to sort"/>
  <INPUT name="grain" type="int" to="grain" default="10000" help="the fewest ints worth a fork"/>
  <CMP first="n" second="#1"/>
  <JLT to="too_small"/>
  <MOVE target="data" source="#m0"/>
  <RANDOM to="data[n]" type="int" mul="1000000000"/>
  <MOVE target="first" source="data"/>
  <OPER target="last" op1="data" op2="n" op3="#1" command="+-"/>
  <LOCALCALL name="sort"/>

  <LOAD register="a" pointer="first"/>
  <LOAD register="b" pointer="last"/>
  <OUTPUT name="extremes" from="a, b"/> <!-- expect: extremes: 19618 999994225 -->

  <!-- The checksum depends on every int and on their order. -->
  <MOVE target="checksum" source="#0"/>
  <LABEL name="check_next"/>
    <LOAD register="a" pointer="first"/>
    <OPER op1="checksum" op2="#31" op3="a" command="*+"/>
    <MOD first="checksum" second="#1000000007"/>
    <ADD first="first" second="#1"/>
    <CMP first="first" second="last"/>
    <JNGR to="check_next"/>
  <OUTPUT name="checksum" from="checksum"/> <!-- expect: checksum: 420557368 -->
  <QUIT/>

  <LABEL name="too_small"/>
  <FAIL message="n must be at least 1, not" from="n"/>

  <!-- Sorts the cells from first to last. -->
  <LABEL name="sort"/>
  <CMP first="first" second="last"/>
  <JNLT to="sorted"/>
  <LOCALCALL name="partition" to="left, right"/>
  <OPER target="length" op1="right" op2="first" op3="#1" command="-+"/>
  <CMP first="length" second="grain"/>
  <JLT to="sort_both_here"/>
  <FORK name="sort_copy" clone="first[length]" to="first[length]">
    <PARAM to="last" from="right"/>
  </FORK>
  <LOCALCALL name="sort"><PARAM to="first" from="left"/></LOCALCALL>
  <JOIN/>
  <RETURN/>
  <LABEL name="sort_both_here"/>
  <LOCALCALL name="sort"><PARAM to="last" from="right"/></LOCALCALL>
  <LOCALCALL name="sort"><PARAM to="first" from="left"/></LOCALCALL>
  <LABEL name="sorted"/>
  <RETURN/>

  <!-- A fork sorts its own copy of the cells, and sends them back. -->
  <LABEL name="sort_copy"/>
  <LOCALCALL name="sort"/>
  <RETURN from="first[length]"/>

  <!-- Hoare's partition. Afterwards no cell up to right exceeds any cell from left on. -->
  <LABEL name="partition"/>
  <OPER target="length" op1="last" op2="first" op3="#2" command="-/"/>
  <LOAD register="pivot" pointer="first" offset="length"/>
  <MOVE target="left" source="first"/>
  <MOVE target="right" source="last"/>
  <LABEL name="scan_up"/>
    <LOAD register="a" pointer="left"/>
    <CMP first="a" second="pivot"/>
    <JNLT to="scan_down"/>
    <ADD first="left" second="#1"/>
    <JMP to="scan_up"/>
  <LABEL name="scan_down"/>
    <LOAD register="b" pointer="right"/>
    <CMP first="b" second="pivot"/>
    <JNGR to="swap"/>
    <SUB first="right" second="#1"/>
    <JMP to="scan_down"/>
  <LABEL name="swap"/>
    <CMP first="left" second="right"/>
    <JGR to="partitioned"/>
    <STORE topointed="left" from="b"/>
    <STORE topointed="right" from="a"/>
    <ADD first="left" second="#1"/>
    <SUB first="right" second="#1"/>
    <CMP first="left" second="right"/>
    <JNGR to="scan_up"/>
  <LABEL name="partitioned"/>
  <RETURN from="left, right"/>
</XMLVM>
