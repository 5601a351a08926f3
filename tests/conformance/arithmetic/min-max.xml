<XMLVM>
  <START/>
  <MIN target="r0" first="#0.0" second="#-0.0"/>
  <MIN target="r1" first="#-0.0" second="#0.0"/>
  <MAX target="r2" first="#0.0" second="#-0.0"/>
  <MAX target="r3" first="#-0.0" second="#0.0"/>
  <SHOW from="r0-r3"/> <!-- expect: -0.0 -0.0 0.0 0.0 -->
  <MIN target="r0" first="#NaN" second="#1.0"/>
  <MIN target="r1" first="#1.0" second="#NaN"/>
  <MAX target="r2" first="#NaN" second="#1"/>
  <MAX target="r3" first="#inf" second="#NaN"/>
  <SHOW from="r0-r3"/> <!-- expect: NaN NaN NaN NaN -->
  <MIN target="r0" first="#-9223372036854775808" second="#9223372036854775807"/>
  <MAX target="r1" first="#-3" second="#-4"/>
  <SHOW from="r0-r1"/> <!-- expect: -9223372036854775808 -3 -->
  <QUIT/>
</XMLVM>
