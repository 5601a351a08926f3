<!-- Each count is of the turns on which its jump is not taken. x is less than 1 on 1,000 turns,
     equal on 1,000, greater on 2,000 and NaN on 1,000. -->
<XMLVM>
  <REGISTERS names="i k x le nle ge nge"/>
  <START/>
  <COPY to="m0-m4" from="#0.5, #1.0, #1.5, #inf, #NaN"/>
  <COPY to="i, le, nle, ge, nge" from="#1, #0, #0, #0, #0"/>
  <LABEL name="turn"/>
    <MOD target="k" first="i" second="#5"/>
    <LOAD register="x" index="m0" offset="k"/>
    <CMP first="x" second="#1"/>
    <JLE to="a"/>
    <ADD first="le" second="#1"/>
    <LABEL name="a"/>
    <JNLE to="b"/>
    <ADD first="nle" second="#1"/>
    <LABEL name="b"/>
    <JGE to="c"/>
    <ADD first="ge" second="#1"/>
    <LABEL name="c"/>
    <JNGE to="d"/>
    <ADD first="nge" second="#1"/>
    <LABEL name="d"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#5000"/>
    <JLE to="turn"/>
  <SHOW from="i, le, nle, ge, nge"/> <!-- expect: 5001 3000 2000 2000 3000 -->
  <LABEL name="down"/>
    <SUB first="i" second="#1"/>
    <CMP first="i" second="#0"/>
    <JGE to="down"/>
  <SHOW from="i"/> <!-- expect: -1 -->
  <QUIT/>
</XMLVM>
