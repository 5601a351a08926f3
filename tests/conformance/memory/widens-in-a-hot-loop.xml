<XMLVM>
  <REGISTERS names="i x sum"/>
  <START/>
  <FILL to="#m100[#20000]" value="#0"/>
  <MOVE target="i" source="#0"/>
  <MOVE target="sum" source="#0"/>
  <LABEL name="fill"/>
    <DIV result="x" first="i" second="#10"/>
    <ELEV first="x" second="#4"/>
    <STORE to="m100" offset="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#20000"/>
    <JLT to="fill"/>
  <LABEL name="add"/>
    <SUB first="i" second="#1"/>
    <LOAD register="x" index="m100" offset="i"/>
    <ADD first="sum" second="x"/>
    <CMP first="i" second="#0"/>
    <JGR to="add"/>
  <SHOW register="sum"/> <!-- expect: 63920026666666000 -->
  <QUIT/>
</XMLVM>
