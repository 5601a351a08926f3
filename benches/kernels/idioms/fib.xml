<!-- Naive recursive Fibonacci, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">2</STORE>
  <LOAD register="3" index="10"/>
  <STORE to="11" type="int">1</STORE>
  <LOAD register="4" index="11"/>
  <INPUT name="n" type="int" to="r0" default="15"/>
  <LOCALCALL name="fib" to="r1"><PARAM from="0"/></LOCALCALL>
  <RETURN from="r1"/>

  <LABEL name="fib"/>
  <LOAD register="2" index="1"/>
  <CMP first="3" second="2"/>
  <JNGR to="else1"/>
  <RETURN from="r2"/>
  <LABEL name="else1"/>
  <SUB target="1" first="2" second="4"/>
  <LOCALCALL name="fib" to="r1"><PARAM from="1"/></LOCALCALL>
  <SUB target="5" first="2" second="3"/>
  <LOCALCALL name="fib" to="r5"><PARAM from="5"/></LOCALCALL>
  <ADD first="1" second="5"/>
  <RETURN from="r1"/>
</XMLVM>
