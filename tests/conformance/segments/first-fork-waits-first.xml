<!-- The forks of an earlier fork come before a later one, and their lines follow the error. -->
<XMLVM>
  <START/>
  <FORK name="first"/>
  <FORK name="second"/>
  <JOIN/>
  <QUIT/>
  <LABEL name="second"/>
  <TAKE key="b" to="r0"/>
  <QUIT/>
  <LABEL name="first"/>
  <CALL name="grandchild"/>
  <QUIT/>
  <LABEL name="grandchild"/>
  <SHOW text="stuck" from="#12345,#678"/>
  <!-- says: stuck 12345 678 -->
  <TAKE key="a" to="r0"/> <!-- error: deadlock -->
  <QUIT/>
</XMLVM>
