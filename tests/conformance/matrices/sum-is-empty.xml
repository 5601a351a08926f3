<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <MATMUL to="#m10, #2, #1" first="#m0, #3, #1" second="#m0, #1, #3" shape="#2, #3, #2" type="double" add="true"/> <!-- error: empty -->
  <QUIT/>
</XMLVM>
