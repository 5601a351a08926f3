<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#1.0, #2.0, #3.0, #4.0, #5.0, #6.0"/>
  <FFT to="#m10, #0, #2" from="#m0, #0, #0" shape="#1, #67" type="double"/> <!-- error: range -->
  <QUIT/>
</XMLVM>
