<XMLVM>
  <START/>
  <SHOW text="only text"/> <!-- expect: only text -->
  <SHOW text="x=" register="#1"/> <!-- expect: x= 1 -->
  <SHOW text=" spaced " from="#1,r0"/> <!-- expect:  spaced  1 empty -->
  <SHOW text="&lt;é&gt;"/> <!-- expect: <é> -->
  <QUIT/>
</XMLVM>
