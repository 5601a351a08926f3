<XMLVM escapes="true">
  <START/>
  <SHOW format="\u{}" newline="false"/>
  <SHOW text="\u{41}\u{5C}u{41}\n"/> <!-- expect: A\u{41}\n -->
  <JMP to="\u{20}a\u{0}"/>
  <SHOW text="skipped"/>
  <LABEL name="\u{20}a\u{00}"/>
  <QUIT/>
</XMLVM>
