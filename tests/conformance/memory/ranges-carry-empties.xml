<XMLVM>
  <START/>
  <FILL to="m0-m2" value="#1"/>
  <FILL to="r0-r2" value="#1"/>
  <STORE to="11" from="#5"/>
  <COPY to="m0-m2" from="m10-m12"/>
  <COPY to="r0-r2" from="m0-m2"/>
  <SHOW from="m0-m2,r0-r2"/> <!-- expect: empty 5 empty empty 5 empty -->
  <LOAD register="r3" index="0"/> <!-- error: empty -->
  <QUIT/>
</XMLVM>
