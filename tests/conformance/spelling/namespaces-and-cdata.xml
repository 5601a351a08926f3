<XMLVM xmlns="urn:xmlvm" xmlns:xsi="urn:xsi" xsi:schemaLocation="a b">
  <?editor fold?>
  <START></START>
  <STORE to='0' type='string' xsi:type="x"><![CDATA[a<b]]>&#x26;&#99;</STORE>
  <SHOW
    from = 'm0'
  > </SHOW > <!-- expect: a<b&c -->
  <QUIT/>
</XMLVM>
