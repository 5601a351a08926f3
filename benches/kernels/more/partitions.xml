<!-- Counts the partitions of n by plain recursion. -->
<XMLVM>
  <REGISTERS names="n rest largest t1 t2"/>
  <START/>
  <INPUT name="n" type="int" to="n" default="20"/>
  <LOCALCALL name="count" to="t1"><PARAM to="rest" from="n"/><PARAM to="largest" from="n"/></LOCALCALL>
  <RETURN from="t1"/>

  <LABEL name="count"/>
  <CMP first="rest" second="#0"/>
  <JEQ to="then2"/>
  <CMP first="largest" second="#1"/>
  <JNEQ to="else1"/>
  <LABEL name="then2"/>
  <RETURN from="#1"/>
  <LABEL name="else1"/>
  <CMP first="largest" second="rest"/>
  <JNGR to="else3"/>
  <LOCALCALL name="count" to="t1"><PARAM to="rest" from="rest"/><PARAM to="largest" from="rest"/></LOCALCALL>
  <RETURN from="t1"/>
  <LABEL name="else3"/>
  <SUB target="t1" first="rest" second="largest"/>
  <LOCALCALL name="count" to="t1"><PARAM to="rest" from="t1"/><PARAM to="largest" from="largest"/></LOCALCALL>
  <SUB target="t2" first="largest" second="#1"/>
  <LOCALCALL name="count" to="t2"><PARAM to="rest" from="rest"/><PARAM to="largest" from="t2"/></LOCALCALL>
  <ADD first="t1" second="t2"/>
  <RETURN from="t1"/>
</XMLVM>
