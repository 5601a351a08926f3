<XMLVM>
  <REGISTERS names="count columns i x big"/>
  <START/>
  <INPUT name="table" type="double" at="#m0" count="count" columns="columns"/>
  <INPUT name="shift" type="int" to="big" default="0"/>
  <SHL target="big" first="#1" second="big"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="double"/>
    <LOAD register="x" index="m0" offset="i"/>
    <ADD first="x" second="x"/>
    <STORE to="m0" offset="i" from="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="count"/>
    <JLT to="double"/>
  <SHOW text="&lt;é> &amp; ]]&gt;"/>
  <OUTPUT name="doubled" from="#m0[count]" columns="columns"/>
  <OUTPUT name="big" from="big"/>
  <QUIT/>
</XMLVM>
