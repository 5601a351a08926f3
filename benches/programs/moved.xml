<!-- Makes n random doubles on N01, and calls N02 with a clone of some of them, of which it reads one in every page. -->
<XMLVM>
  <REGISTERS names="n cloned read cells i x"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="cloned" type="int" to="cloned"/>
  <INPUT name="read" type="int" to="read"/>
  <MIGRATE id="N01"/>
  <MOVE target="cells" source="#m0"/>
  <RANDOM to="cells[n]"/>
  <CALL name="read" id="N02" clone="cells[cloned]"/>
  <QUIT/>

  <LABEL name="read"/>
    <MOVE target="i" source="#0"/>
    <LABEL name="page"/>
      <CMP first="i" second="read"/>
      <JNLT to="done"/>
      <LOAD register="x" pointer="cells" offset="i"/>
      <ADD first="i" second="#1024"/>
      <JMP to="page"/>
    <LABEL name="done"/>
    <QUIT/>
</XMLVM>
