<!-- The numbers below `n`, each as a line. -->
<XMLVM>
  <REGISTERS names="n i"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <SHOW text="i:" register="i"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <QUIT/>
</XMLVM>
