<XMLVM>
  <START/>
  <SEED value="#7"/>
  <RANDOM to="m0-m2" type="int" mul="1000"/>
  <SHOW from="m0-m2"/> <!-- expect: 99 359 916 -->
  <SEED value="#7"/>
  <RANDOM to="m0-m2" type="int" mul="1000"/>
  <SHOW from="m0-m2"/> <!-- expect: 99 359 916 -->
  <QUIT/>
</XMLVM>
