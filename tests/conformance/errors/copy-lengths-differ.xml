<XMLVM>
  <START/>
  <MOVE target="r0" source="#2"/>
  <COPY to="m0-m2" from="#m5[r0]"/> <!-- error: count -->
  <QUIT/>
</XMLVM>
