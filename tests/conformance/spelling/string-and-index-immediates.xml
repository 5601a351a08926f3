<XMLVM>
  <START/>
  <MOVE target="r0" source="#'a, [b] - c'"/>
  <SHOW from="r0, #'it\u{27}s', #m-8, #r-1"/> <!-- expect: a, [b] - c it's m-8 r-1 -->
  <SHOW format="[{}] [{:>4}]" from="#'', #' ,'"/> <!-- expect: [] [   ,] -->
  <STORE topointed="#m-1" offset="#3" from="#7"/>
  <LOAD register="r1" pointer="#m2"/>
  <SHOW text="\u{41}" register="r1"/> <!-- expect: \u{41} 7 -->
  <QUIT/>
</XMLVM>
