<XMLVM>
  <START/>
  <STORE to="0" type="string">1</STORE>
  <LOAD register="r0" index="0"/>
  <ADD first="r0" second="#1"/> <!-- error: type -->
  <QUIT/>
</XMLVM>
