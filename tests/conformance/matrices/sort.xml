<XMLVM>
  <START/>
  <COPY to="m0-m5" from="#NaN, #0.0, #inf, #-0.0, #-2.0, #0.0"/>
  <SORT to="#m10, #0, #1" from="#m0, #0, #1" shape="#1, #6" type="double" positions="true"/>
  <SHOW from="m10-m15"/> <!-- expect: 4 1 3 5 2 0 -->
  <SORT to="#m0, #0, #1" from="#m0, #0, #1" shape="#1, #6" type="double"/>
  <SHOW from="m0-m5"/> <!-- expect: -2.0 0.0 -0.0 0.0 inf NaN -->
  <COPY to="m0-m5" from="#3, #-1, #2, #300, #1, #7"/>
  <SORT to="#m10, #1, #2" from="#m0, #1, #2" shape="#2, #3" type="int"/>
  <SHOW from="m10-m15"/> <!-- expect: 1 -1 2 7 3 300 -->
  <SORT to="#m10, #0, #1" from="#m0, #0, #1" shape="#1, #6" type="uint64"/>
  <SHOW from="m10-m15"/> <!-- expect: 1 2 3 7 300 -1 -->
  <SORT to="#m10, #0, #1" from="#m0, #0, #1" shape="#1, #6" type="uint8"/>
  <SHOW from="m10-m15"/> <!-- expect: 1 2 3 7 44 255 -->
  <QUIT/>
</XMLVM>
