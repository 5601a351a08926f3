<!-- A routine fills and sums an array of about 200 cells. It is a new one of a new size at every `every`th call. -->
<XMLVM>
  <REGISTERS names="n every i j array length x sum"/>
  <START/>
  <INPUT name="n" type="int" to="n"/>
  <INPUT name="every" type="int" to="every"/>
  <MOVE target="sum" source="#0.0"/>
  <ALLOC pointer="array" length="#1" type="double"/>
  <MOVE target="i" source="#0"/>
  <LABEL name="each_i"/>
    <MOD target="x" first="i" second="every"/>
    <CMP first="x" second="#0"/>
    <JNEQ to="call"/>
    <FREE pointer="array"/>
    <ADD target="length" first="i" second="#7"/>
    <MUL first="length" second="#2654435761" wrap="true"/>
    <AND first="length" second="#255"/>
    <ADD first="length" second="#73"/>
    <ALLOC pointer="array" length="length" type="double"/>
    <LABEL name="call"/>
    <LOCALCALL name="work" to="sum"/>
    <ADD first="i" second="#1"/>
    <CMP first="i" second="n"/>
    <JLT to="each_i"/>
  <SHOW register="sum"/>
  <QUIT/>
  <LABEL name="work"/>
  <MOVE target="j" source="#0"/>
  <LABEL name="fill"/>
    <MUL target="x" first="j" second="#0.5"/>
    <STORE array="array[length]" at="j" from="x"/>
    <ADD first="j" second="#1"/>
    <CMP first="j" second="length"/>
    <JLT to="fill"/>
  <MOVE target="j" source="#0"/>
  <LABEL name="each_j"/>
    <LOAD register="x" array="array[length]" at="j"/>
    <MUL first="sum" second="#0.5"/>
    <ADD first="sum" second="x"/>
    <ADD first="j" second="#1"/>
    <CMP first="j" second="length"/>
    <JLT to="each_j"/>
  <RETURN from="sum"/>
</XMLVM>
