<XMLVM>
  <START/>
  <SHOW format="[{:{}.{}f}]" from="#3.14159, #8, #2"/> <!-- expect: [    3.14] -->
  <SHOW format="[{:*>{}}] {{{:.{}e}}}" from="#7, #3, #1234.5, #0"/> <!-- expect: [**7] {1e+03} -->
  <SHOW format="[{:0{},d}] [{:{}}]" from="#1234, #7, #5, #0"/> <!-- expect: [001,234] [5] -->
  <QUIT/>
</XMLVM>
