<XMLVM>
  <REGISTERS names="a i"/>
  <START/>
  <ALLOC pointer="a" length="#5000" type="double"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="next"/>
    <STORE array="a[#4000]" at="i" from="#1.5"/> <!-- error: range -->
    <!-- says: position 4000 -->
    <ADD first="i" second="#1"/>
    <CMP first="i" second="#5000"/>
    <JLT to="next"/>
  <QUIT/>
</XMLVM>
