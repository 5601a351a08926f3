<?xml version="1.0" encoding="ISO-8859-1"?>
<XMLVM>
  <START/>
  <STORE to="0" type="string">però</STORE>
  <STORE to="1" type="string">per&#xF2;</STORE>
  <COPY to="r0-r1" from="m0-m1"/>
  <CMP first="0" second="1"/>
  <JNEQ to="end"/>
  <SHOW text="same"/> <!-- expect: same -->
  <LABEL name="end"/>
  <QUIT/>
</XMLVM>
