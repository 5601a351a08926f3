<!-- An int beside a double is converted. -->
<XMLVM>
  <START/>
  <ADD target="r0" first="#1" second="#0.5"/>
  <DIV target="r1" first="#1" second="#2.0"/>
  <MOD target="r2" first="#-7.5" second="#2"/>
  <MIN target="r3" first="#1" second="#2.0"/>
  <ELEV target="r4" first="#2" second="#-1.0"/>
  <ADD target="r5" first="#9007199254740993" second="#0.0"/>
  <SHOW from="r0-r5"/> <!-- expect: 1.5 0.5 -1.5 1.0 0.5 9007199254740992.0 -->
  <QUIT/>
</XMLVM>
