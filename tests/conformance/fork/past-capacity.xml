<XMLVM>
  <START/>
  <FORK name="two" to="m0" count="m1"/> <!-- error: count -->
  <JOIN/>
  <QUIT/>
  <LABEL name="two"/>
  <RETURN from="#1,#2"/>
</XMLVM>
