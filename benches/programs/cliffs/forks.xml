<!-- A loop that mixes a number and forks in every iteration. -->
<XMLVM>
  <REGISTERS names="n i x y"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <MOVE target="x" source="#1"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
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
    <CALL name="echo" to="x"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="x"/>
  <QUIT/>
  <LABEL name="echo"/>
  <RETURN from="x"/>
</XMLVM>
