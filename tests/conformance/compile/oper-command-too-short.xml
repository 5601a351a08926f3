<XMLVM>
  <START/>
  <OPER op1="r0" op2="#1" op3="#2" command="+"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
