<!-- The child's lines are never shown, and its endless loop does not hold the job. -->
<XMLVM>
  <START/>
  <FORK name="spin"/>
  <FAIL message="parent"/> <!-- error: fail -->
  <LABEL name="spin"/>
  <SHOW text="child"/>
  <LABEL name="forever"/>
  <JMP to="forever"/>
  <QUIT/>
</XMLVM>
