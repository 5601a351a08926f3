<?xml version="1.0" standalone='no'?>
<!DOCTYPE XMLVM SYSTEM "http://127.0.0.1:9/xmlvm.dtd">
<!-- An external DTD is ignored, and never fetched. -->
<XMLVM>
  <START/>
  <SHOW text="ran"/> <!-- expect: ran -->
  <QUIT/>
</XMLVM>
