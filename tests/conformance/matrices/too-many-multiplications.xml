<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <MATMUL to="#m10, #1024, #1" first="#m0, #0, #0" second="#m0, #0, #0" shape="#1024, #257, #1024" type="double"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
