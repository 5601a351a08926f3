<!-- A failed task is reported even if an earlier one is waiting. -->
<XMLVM>
  <START/>
  <FORK name="waits"/>
  <FORK name="fails"/>
  <FORK name="fails_too"/>
  <JOIN/>
  <QUIT/>
  <LABEL name="waits"/>
  <TAKE key="never" to="r0"/>
  <QUIT/>
  <LABEL name="fails"/>
  <FAIL message="first"/> <!-- error: fail -->
  <LABEL name="fails_too"/>
  <FAIL message="second"/>
</XMLVM>
