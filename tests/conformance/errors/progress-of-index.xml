<XMLVM>
  <START/>
  <PROGRESS done="#m1" total="#2"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
