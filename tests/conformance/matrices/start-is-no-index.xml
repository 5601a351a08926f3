<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <SORT to="#10, #3, #1" from="#m0, #3, #1" shape="#2, #3" type="double"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
