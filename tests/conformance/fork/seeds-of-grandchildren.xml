<!-- A fork's seed is a later output of its parent's sequence, whatever the parent has drawn. -->
<XMLVM>
  <START/>
  <CALL name="idle"/>
  <RANDOM to="m0-m9"/>
  <CALL name="middle" to="r0"/>
  <SHOW from="r0"/> <!-- expect: 268107 -->
  <SEED value="#7"/>
  <CALL name="draw" to="r0"/>
  <SHOW from="r0"/> <!-- expect: 332429 -->
  <LABEL name="idle"/>
  <QUIT/>
  <LABEL name="middle"/>
  <CALL name="draw" to="r0"/>
  <RETURN from="r0"/>
  <LABEL name="draw"/>
  <RANDOM to="r0" type="int" mul="1000000"/>
  <RETURN from="r0"/>
</XMLVM>
