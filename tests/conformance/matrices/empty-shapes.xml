<XMLVM>
  <START/>
  <MATMUL to="#m0, #2, #1" first="#m50, #1, #1" second="#m50, #1, #1" shape="#2, #0, #2" type="double"/>
  <SHOW from="m0-m3"/> <!-- expect: 0.0 0.0 0.0 0.0 -->
  <MATMUL to="#m0, #2, #1" first="#m50, #1, #1" second="#m50, #1, #1" shape="#0, #5, #2" type="double"/>
  <SORT to="#m0, #1, #1" from="#m50, #1, #1" shape="#3, #0" type="int"/>
  <FFT to="#m0, #1, #1" from="#m50, #1, #1" shape="#0, #67" type="double"/>
  <SHOW from="m0-m3"/> <!-- expect: 0.0 0.0 0.0 0.0 -->
  <QUIT/>
</XMLVM>
