<!-- A task that never jumps back, but calls without end, also lets others run. -->
<XMLVM>
  <START/>
  <FORK name="busy"><PARAM to="r0" from="#62"/></FORK>
  <FORK name="send"/>
  <FORK name="busy"><PARAM to="r0" from="#62"/></FORK>
  <TAKE key="sign" to="r0"/>
  <FAIL message="heard"/> <!-- error: fail -->
  <LABEL name="send"/>
  <PUT key="sign" from="#1"/>
  <QUIT/>
  <LABEL name="busy"/>
  <SUB first="r0" second="#1"/>
  <CMP first="r0" second="#0"/>
  <JEQ to="leaf"/>
  <LOCALCALL name="busy"/>
  <LOCALCALL name="busy"/>
  <LABEL name="leaf"/>
  <RETURN/>
</XMLVM>
