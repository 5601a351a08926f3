<!-- Without fetching, a URL is only looked for on the disk. -->
<XMLVM>
  <START/>
  <FORK name="f" file="http://127.0.0.1:9/absent.xml"/> <!-- error: compile -->
  <QUIT/>
</XMLVM>
