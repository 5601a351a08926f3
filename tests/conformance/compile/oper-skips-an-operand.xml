<XMLVM>
  <START/>
  <OPER op1="r0" op3="#1" command="+"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
