<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <FFT to="#m10, #0, #2" from="#m0, #0, #1" shape="#1, #4" type="double"/>
  <SHOW from="m10-m17"/> <!-- expect: 10.0 0.0 -2.0 2.0 -2.0 0.0 -2.0 -2.0 -->
  <FFT to="#m10, #0, #2" from="#m10, #0, #2" shape="#1, #4" type="complex128" inverse="true"/>
  <SHOW from="m10-m17"/> <!-- expect: 4.0 0.0 8.0 0.0 12.0 0.0 16.0 0.0 -->
  <QUIT/>
</XMLVM>
