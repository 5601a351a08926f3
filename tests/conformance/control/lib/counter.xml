<XMLVM>
  <REGISTERS names="total"/>
  <LABEL name="add"/>
  <ADD first="total" second="#1"/>
  <ADD first="r0" second="#1"/>
  <RETURN from="total,r0"/>
  <LABEL name="back"/>
  <LOCALCALL file="../names-across-documents.xml" name="triple" to="total"/>
  <RETURN from="total"/>
</XMLVM>
