<!-- The work of takes.xml in two loops: one that mixes and one that takes. -->
<XMLVM>
  <REGISTERS names="n i x y"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <MOVE target="x" source="#1"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="mix"/>
    <SHR target="y" first="x" second="#30"/>
    <XOR first="x" second="y"/>
    <MUL first="x" second="#-4658895280553007687" wrap="true"/>
    <SHR target="y" first="x" second="#27"/>
    <XOR first="x" second="y"/>
    <MUL first="x" second="#-7723592293110705685" wrap="true"/>
    <SHR target="y" first="x" second="#31"/>
    <XOR first="x" second="y"/>
    <MUL first="x" second="#6364136223846793005" wrap="true"/>
    <SHR target="y" first="x" second="#29"/>
    <XOR first="x" second="y"/>
    <MUL first="x" second="#2862933555777941757" wrap="true"/>
    <SHR target="y" first="x" second="#32"/>
    <XOR first="x" second="y"/>
    <MUL first="x" second="#3202034522624059733" wrap="true"/>
    <SHR target="y" first="x" second="#28"/>
    <XOR first="x" second="y"/>
    <MUL first="x" second="#1442695040888963407" wrap="true"/>
    <SHR target="y" first="x" second="#33"/>
    <XOR first="x" second="y"/>
    <MUL first="x" second="#-49064778989728563" wrap="true"/>
    <SHR target="y" first="x" second="#26"/>
    <XOR first="x" second="y"/>
    <MUL first="x" second="#-4265267296055464877" wrap="true"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="mix"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <PUT key="x" at="i" from="x"/>
    <TAKE key="x" at="i" to="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="x"/>
  <QUIT/>
</XMLVM>
