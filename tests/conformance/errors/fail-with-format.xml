<XMLVM>
  <START/>
  <FAIL format="{} is not below {:.1f}" from="#7, #2.25"/> <!-- error: fail --> <!-- says: 7 is not below 2.2 -->
  <QUIT/>
</XMLVM>
