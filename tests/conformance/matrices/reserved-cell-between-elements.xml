<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <FORK name="child" to="m12"/>
  <SORT to="#m11, #0, #2" from="#m1, #0, #-1" shape="#1, #2" type="double"/>
  <JOIN/>
  <SHOW from="m11-m13"/> <!-- expect: 1.0 1.0 2.0 -->
  <QUIT/>
  <LABEL name="child"/>
  <RETURN from="#1.0"/>
</XMLVM>
