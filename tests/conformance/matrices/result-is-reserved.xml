<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <FORK name="child" to="m12"/>
  <SORT to="#m10, #3, #1" from="#m0, #3, #1" shape="#2, #3" type="double"/> <!-- error: reserved -->
  <QUIT/>
  <LABEL name="child"/>
  <RETURN from="#1.0"/>
</XMLVM>
