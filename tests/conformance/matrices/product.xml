<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <MATMUL to="#m10, #2, #1" first="#m0, #3, #1" second="#m0, #1, #3" shape="#2, #3, #2" type="double"/>
  <SHOW from="m10-m13"/> <!-- expect: 14.0 32.0 32.0 77.0 -->
  <MATMUL to="#m10, #2, #1" first="#m0, #3, #1" second="#m0, #1, #3" shape="#2, #1, #2" type="double" add="true"/>
  <SHOW from="m10-m13"/> <!-- expect: 15.0 36.0 36.0 93.0 -->
  <MATMUL to="#m10, #2, #1" first="#m0, #3, #1" second="#m0, #1, #3" shape="#2, #3, #2" type="double" subtract="true"/>
  <SHOW from="m10-m13"/> <!-- expect: 1.0 4.0 4.0 16.0 -->
  <!-- Backward steps, and a step of zero. -->
  <MATMUL to="#m11, #-1, #0" first="#m2, #3, #-1" second="#m1, #0, #0" shape="#2, #3, #1" type="double"/>
  <SHOW from="m10-m11"/> <!-- expect: 30.0 12.0 -->
  <!-- The result replaces its operands. -->
  <MATMUL to="#m0, #2, #1" first="#m0, #2, #1" second="#m0, #2, #1" shape="#2, #2, #2" type="double"/>
  <SHOW from="m0-m5"/> <!-- expect: 7.0 10.0 15.0 22.0 5.0 6.0 -->
  <QUIT/>
</XMLVM>
