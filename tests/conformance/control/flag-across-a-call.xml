<!-- The routine starts with the caller's flag, and the caller gets it back. -->
<XMLVM>
  <START/>
  <CMP first="#2" second="#1"/>
  <LOCALCALL name="f"/>
  <JNGR to="wrong"/>
  <SHOW text="restored"/> <!-- expect: restored -->
  <QUIT/>
  <LABEL name="f"/>
  <JNGR to="wrong"/>
  <CMP first="#1" second="#2"/>
  <RETURN/>
  <LABEL name="wrong"/>
  <FAIL message="the flag was lost"/>
</XMLVM>
