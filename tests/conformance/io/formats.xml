<XMLVM>
  <START/>
  <SHOW format="step {:4d}: energy {:.3f}" from="#7, #-1.23456"/> <!-- expect: step    7: energy -1.235 -->
  <SHOW format="{} {} {}" from="#1e16, #NaN, #3"/> <!-- expect: 1e+16 nan 3 -->
  <SHOW format="{:+,d}|{:#06x}|{:*^9.2%}" from="#1234567, #255, #0.5"/> <!-- expect: +1,234,567|0x00ff|*50.00%** -->
  <SHOW format="{{{:z.1f}}} {:g}" from="#-0.01, #100000000"/> <!-- expect: {0.0} 1e+08 -->
  <SHOW format="{:u} {:>5}" from="#-1, #m20"/> <!-- expect: 18446744073709551615   m20 -->
  <SHOW format="one, " newline="false"/>
  <SHOW text="two"/> <!-- expect: one, two -->
  <QUIT/>
</XMLVM>
