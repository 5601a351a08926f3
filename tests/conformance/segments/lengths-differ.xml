<XMLVM>
  <START/>
  <PUT key="k" from="#1,#2"/>
  <TAKE key="k" to="r0"/> <!-- error: count -->
  <QUIT/>
</XMLVM>
