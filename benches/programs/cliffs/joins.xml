<!-- After each of `n` forks, joins the last `span` results. -->
<XMLVM>
  <REGISTERS names="n span i place length"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="span" type="int" to="span"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <ADD target="place" first="#m100" second="i"/>
    <FORK name="work" to="place[#1]"/>
    <ADD target="length" first="i" second="#1"/>
    <MIN first="length" second="span"/>
    <SUB first="place" second="length"/>
    <ADD first="place" second="#1"/>
    <JOIN to="place[length]"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <LOAD register="i" index="m99" offset="n"/>
  <SHOW register="i"/>
  <QUIT/>
  <LABEL name="work"/>
  <RETURN from="i"/>
</XMLVM>
