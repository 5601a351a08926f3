<XMLVM>
  <START/>
  <FORK name="one" to="m0-m1"/> <!-- error: count -->
  <SHOW text="forked"/> <!-- expect: forked -->
  <JOIN/>
  <QUIT/>
  <LABEL name="one"/>
  <RETURN from="#1"/>
</XMLVM>
