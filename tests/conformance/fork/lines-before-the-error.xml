<XMLVM>
  <START/>
  <FORK name="outer"/>
  <SHOW text="main"/> <!-- expect: main --> <!-- expect: outer --> <!-- expect: inner -->
  <JOIN/>
  <QUIT/>
  <LABEL name="outer"/>
  <SHOW text="outer"/>
  <CALL name="inner"/>
  <QUIT/>
  <LABEL name="inner"/>
  <SHOW text="inner"/>
  <FAIL message="inner"/> <!-- error: fail -->
</XMLVM>
