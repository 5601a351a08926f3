<XMLVM>
  <START/>
  <SHOW text="first"/> <!-- expect: first -->
  <RETURN from="#1,#2.0,#m3,r0"/> <!-- expect: 1 2.0 m3 empty -->
</XMLVM>
