<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <FORK name="child" to="m12"/>
  <SORT to="#m20, #0, #1" from="#m0, #0, #12" shape="#1, #2" type="double"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="child"/>
  <RETURN from="#1.0"/>
</XMLVM>
