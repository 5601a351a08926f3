<XMLVM>
  <START/>
  <JEQ to="wrong"/>
  <JGR to="wrong"/>
  <JLT to="wrong"/>
  <JNEQ to="a"/>
  <JMP to="wrong"/>
  <LABEL name="a"/>
  <JNGR to="b"/>
  <JMP to="wrong"/>
  <LABEL name="b"/>
  <JNLT to="right"/>
  <LABEL name="wrong"/>
  <FAIL message="the flag is not unordered"/>
  <LABEL name="right"/>
  <SHOW text="unordered"/> <!-- expect: unordered -->
  <QUIT/>
</XMLVM>
