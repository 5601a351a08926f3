<!-- Finds the first n primes, dividing each odd number by the primes up to its square root. -->
<XMLVM>
  <REGISTERS names="n primes found candidate largest total i divisor quotient rest"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="10000" help="how many primes to find"/>
  <CMP first="n" second="#1"/>
  <JLT to="too_small"/>
  <MOVE target="primes" source="#m0"/>
  <STORE topointed="primes" from="#2"/>
  <MOVE target="found" source="#1"/>
  <MOVE target="largest" source="#2"/>
  <MOVE target="total" source="#2"/>
  <MOVE target="candidate" source="#1"/>

  <LABEL name="next_candidate"/>
    <CMP first="found" second="n"/>
    <JNLT to="report"/>
    <ADD first="candidate" second="#2"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="next_divisor"/>
      <LOAD register="divisor" pointer="primes" offset="i"/>
      <DIV first="candidate" second="divisor" result="quotient" rest="rest"/>
      <CMP first="rest" second="#0"/>
      <JEQ to="next_candidate"/>
      <ADD first="i" second="#1"/>
      <!-- Past the square root, the quotient no longer exceeds the divisor. -->
      <CMP first="quotient" second="divisor"/>
      <JGR to="next_divisor"/>
    <STORE topointed="primes" offset="found" from="candidate"/>
    <ADD first="found" second="#1"/>
    <MOVE target="largest" source="candidate"/>
    <ADD first="total" second="candidate"/>
    <JMP to="next_candidate"/>

  <LABEL name="report"/>
  <OUTPUT name="largest" from="largest"/> <!-- expect: largest: 104729 -->
  <OUTPUT name="sum" from="total"/> <!-- expect: sum: 496165411 -->
  <QUIT/>

  <LABEL name="too_small"/>
  <FAIL message="n must be at least 1, not" from="n"/>
</XMLVM>
