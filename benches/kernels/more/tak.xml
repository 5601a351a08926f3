<!-- Takeuchi's function of 3n, 2n and n, in the original idioms. -->
<XMLVM>
  <START/>
  <STORE to="10" type="int">3</STORE>
  <LOAD register="1" index="10"/>
  <STORE to="11" type="int">2</STORE>
  <LOAD register="3" index="11"/>
  <STORE to="12" type="int">1</STORE>
  <LOAD register="8" index="12"/>
  <INPUT name="n" type="int" to="r0" default="5"/>
  <MUL target="2" first="0" second="1"/>
  <MUL target="4" first="0" second="3"/>
  <LOCALCALL name="tak" to="r2"><PARAM from="2"/><PARAM from="4"/><PARAM from="0"/></LOCALCALL>
  <RETURN from="r2"/>

  <LABEL name="tak"/>
  <LOAD register="5" index="1"/>
  <LOAD register="6" index="2"/>
  <LOAD register="7" index="3"/>
  <CMP first="5" second="6"/>
  <JGR to="else1"/>
  <RETURN from="r7"/>
  <LABEL name="else1"/>
  <SUB target="2" first="5" second="8"/>
  <LOCALCALL name="tak" to="r2"><PARAM from="2"/><PARAM from="6"/><PARAM from="7"/></LOCALCALL>
  <SUB target="4" first="6" second="8"/>
  <LOCALCALL name="tak" to="r4"><PARAM from="4"/><PARAM from="7"/><PARAM from="5"/></LOCALCALL>
  <SUB target="9" first="7" second="8"/>
  <LOCALCALL name="tak" to="r9"><PARAM from="9"/><PARAM from="5"/><PARAM from="6"/></LOCALCALL>
  <LOCALCALL name="tak" to="r2"><PARAM from="2"/><PARAM from="4"/><PARAM from="9"/></LOCALCALL>
  <RETURN from="r2"/>
</XMLVM>
