<!-- Both sides end by storing to the same cell. -->
<XMLVM>
  <REGISTERS names="i x"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <LABEL name="hot"/>
  <AND target="x" first="i" second="#1"/>
  <CMP first="x" second="#0"/>
  <JEQ to="even"/>
  <STORE to="m100" offset="i" from="#7"/>
  <JMP to="next"/>
  <LABEL name="even"/>
  <STORE to="m100" offset="i" from="i"/>
  <LABEL name="next"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <QUIT/>
</XMLVM>
