<!-- Only a path that has not run reads `i` in the routine, so calls need not pass it. -->
<XMLVM>
  <REGISTERS names="i x"/>
  <START/>
  <MOVE target="i" source="#0"/>
  <LABEL name="hot"/>
  <MOVE target="x" source="#3"/>
  <LOCALCALL name="down"/>
  <ADD first="i" second="#1"/>
  <CMP first="i" second="#100"/>
  <JLT to="hot"/>
  <QUIT/>
  <LABEL name="down"/>
  <SUB first="x" second="#1"/>
  <CMP first="x" second="#0"/>
  <JLT to="never"/>
  <JEQ to="back"/>
  <LOCALCALL name="down"/>
  <LABEL name="back"/>
  <RETURN/>
  <LABEL name="never"/>
  <RETURN from="i"/>
</XMLVM>
