<XMLVM>
  <START/>
  <COPY to="m0-m3" from="#-1.0, #0.1, #1.0, #10.0"/>
  <MATMUL to="#m10, #2, #1" first="#m0, #0, #1" second="#m2, #1, #0" shape="#2, #2, #2" type="double"/>
  <SHOW from="m10"/> <!-- expect: 5.551115123125783e-17 -->
  <MATMUL to="#m10, #2, #1" first="#m0, #0, #1" second="#m2, #1, #0" shape="#2, #2, #2" type="float32"/>
  <SHOW from="m10"/> <!-- expect: 1.4901161193847656e-8 -->
  <QUIT/>
</XMLVM>
