<XMLVM>
  <START/>
  <MOVE target="R0" source="#9223372036854775807"/>
  <ADD first="r0" second="#1" wrap="TRUE"/>
  <PUT key="k" from="R0" takes="All"/>
  <TAKE key="k" to="M3"/>
  <SHOW from="M3,#M4,#R5"/> <!-- expect: -9223372036854775808 m4 r5 -->
  <QUIT/>
</XMLVM>
