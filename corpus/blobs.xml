<!-- Finds the edges and the bright blobs in a grey image, such as a scan of the ground.

       xvm run corpus/blobs.xml image=corpus/lib/ground.csv

     An edge pixel is one off the border whose Sobel gradient, as |gx| + |gy|, reaches `edge`. A blob
     is a set of pixels that reach `bright` and are joined by their sides. The output `blobs` has a
     row for each: its area, and the row and column of its centre.

     The image is cut into strips of rows. For each, one task marks the edges and one groups the
     pixels. The main task then joins the groups that meet where two strips do. -->
<!-- args: image=lib/ground.csv -->
<XMLVM>
  <REGISTERS names="size width height strips edge bright least keep marks parents sums found"/>
  <REGISTERS names="strip low high length from span to pixel other root up row column"/>
  <REGISTERS names="above here below value gx gy area rows columns count"/>
  <START/>
  <INPUT name="image" type="double" at="#m0" count="size" columns="width" help="a row for each row of pixels"/>
  <INPUT name="edge" type="double" to="edge" default="300" help="the least gradient of an edge"/>
  <INPUT name="bright" type="double" to="bright" default="128" help="the least value in a blob"/>
  <INPUT name="least" type="int" to="least" default="4" help="the area of the smallest blob to report"/>
  <INPUT name="strips" type="int" to="strips" default="8" help="how many strips"/>
  <INPUT name="keep" type="int" to="keep" default="0" help="1 also gives the output `edges`, an image of 0 and 1"/>
  <MIN target="count" first="strips" second="size"/>
  <CMP first="count" second="#1"/>
  <JLT to="too_small"/>
  <DIV result="height" first="size" second="width"/>
  <MIN first="strips" second="height"/>

  <!-- Pixels are numbered row by row. After the image, the disk holds for each its edge mark, then
       its parent in a blob's tree or -1, then three sums; and at last the blobs that are found. -->
  <ADD target="marks" first="#m0" second="size"/>
  <ADD target="parents" first="marks" second="size"/>
  <ADD target="sums" first="parents" second="size"/>
  <OPER target="found" op1="size" op2="#3" op3="sums" command="*+"/>

  <!-- A strip has the pixels from low to high - 1. Its edges need the row on either side too. -->
  <MOVE target="strip" source="#0"/>
  <MOVE target="high" source="#0"/>
  <LABEL name="fork_next"/>
    <ADD first="strip" second="#1"/>
    <MOVE target="low" source="high"/>
    <OPER target="high" op1="height" op2="strip" op3="strips" op4="width" command="*/*"/>
    <SUB target="length" first="high" second="low"/>
    <SUB target="from" first="low" second="width"/>
    <MAX first="from" second="#0"/>
    <ADD target="span" first="high" second="width"/>
    <MIN first="span" second="size"/>
    <SUB first="span" second="from"/>
    <CONV register="from" to="index"/>
    <ADD target="to" first="marks" second="low"/>
    <FORK name="mark_edges" to="to[length]" clone="from[span]"/>
    <ADD target="to" first="parents" second="low"/>
    <FORK name="group_pixels" to="to[length]" clone="from[span]"/>
    <CMP first="strip" second="strips"/>
    <JLT to="fork_next"/>
  <JOIN/>

  <MOVE target="strip" source="#1"/>
  <LABEL name="next_seam"/>
    <CMP first="strip" second="strips"/>
    <JNLT to="sewn"/>
    <OPER target="pixel" op1="height" op2="strip" op3="strips" op4="width" command="*/*"/>
    <ADD target="high" first="pixel" second="width"/>
    <LABEL name="next_stitch"/>
      <SUB target="other" first="pixel" second="width"/>
      <LOCALCALL name="unite"/>
      <ADD first="pixel" second="#1"/>
      <CMP first="pixel" second="high"/>
      <JLT to="next_stitch"/>
    <ADD first="strip" second="#1"/>
    <JMP to="next_seam"/>

  <LABEL name="sewn"/>
  <LOCALCALL name="add_up" to="count"/>
  <OUTPUT name="edge_pixels" from="count"/> <!-- expect: edge_pixels: 125 -->
  <LOCALCALL name="list_blobs" to="length"/>
  <!-- expect: blobs: 29 5.0 6.0 40 10.0 17.0 -->
  <OUTPUT name="blobs" from="found[length]" columns="#3"/>
  <CMP first="keep" second="#0"/>
  <JEQ to="done"/>
  <OUTPUT name="edges" from="marks[size]" columns="width"/>
  <LABEL name="done"/>
  <QUIT/>

  <LABEL name="too_small"/>
  <FAIL message="strips and the number of pixels must be at least 1, not" from="strips, size"/>

  <!-- Returns a strip's edge marks. -->
  <LABEL name="mark_edges"/>
  <FILL to="to[length]" value="#0"/>
  <MAX first="low" second="width"/>
  <SUB target="span" first="size" second="width"/>
  <MIN first="high" second="span"/>
  <LABEL name="mark_row"/>
    <CMP first="low" second="high"/>
    <JNLT to="marked"/>
    <MOVE target="pixel" source="low"/>
    <ADD first="low" second="width"/>
    <SUB target="span" first="low" second="#1"/>
    <LABEL name="mark_pixel"/>
      <ADD first="pixel" second="#1"/>
      <CMP first="pixel" second="span"/>
      <JNLT to="mark_row"/>
      <LOCALCALL name="gradient" to="value"/>
      <CMP first="value" second="edge"/>
      <JLT to="mark_pixel"/>
      <STORE topointed="marks" offset="pixel" from="#1"/>
      <JMP to="mark_pixel"/>
  <LABEL name="marked"/>
  <RETURN from="to[length]"/>

  <!-- Returns the Sobel gradient at pixel. -->
  <LABEL name="gradient"/>
  <ADD target="here" first="#m0" second="pixel"/>
  <SUB target="above" first="here" second="width"/>
  <ADD target="below" first="here" second="width"/>
  <LOAD register="gx" pointer="here" offset="#1"/>
  <LOAD register="value" pointer="here" offset="#-1"/>
  <OPER target="gx" op1="gx" op2="value" op3="#2.0" command="-*"/>
  <LOAD register="gy" pointer="below"/>
  <LOAD register="value" pointer="above"/>
  <OPER target="gy" op1="gy" op2="value" op3="#2.0" command="-*"/>
  <LOAD register="value" pointer="above" offset="#-1"/>
  <SUB first="gx" second="value"/>
  <SUB first="gy" second="value"/>
  <LOAD register="value" pointer="above" offset="#1"/>
  <ADD first="gx" second="value"/>
  <SUB first="gy" second="value"/>
  <LOAD register="value" pointer="below" offset="#-1"/>
  <SUB first="gx" second="value"/>
  <ADD first="gy" second="value"/>
  <LOAD register="value" pointer="below" offset="#1"/>
  <ADD first="gx" second="value"/>
  <ADD first="gy" second="value"/>
  <ABS source="gx"/>
  <ABS source="gy"/>
  <ADD target="value" first="gx" second="gy"/>
  <RETURN from="value"/>

  <!-- Returns a strip's parents. A bright pixel starts as its own, and is united with the pixels
       to its left and above it. -->
  <LABEL name="group_pixels"/>
  <FILL to="to[length]" value="#-1"/>
  <MOVE target="pixel" source="low"/>
  <LABEL name="group_pixel"/>
    <LOAD register="value" index="m0" offset="pixel"/>
    <CMP first="value" second="bright"/>
    <JLT to="grouped"/>
    <STORE topointed="parents" offset="pixel" from="pixel"/>
    <MOD target="column" first="pixel" second="width"/>
    <CMP first="column" second="#0"/>
    <JEQ to="look_up"/>
    <SUB target="other" first="pixel" second="#1"/>
    <LOCALCALL name="unite"/>
    <LABEL name="look_up"/>
    <SUB target="other" first="pixel" second="width"/>
    <CMP first="other" second="low"/>
    <JLT to="grouped"/>
    <LOCALCALL name="unite"/>
    <LABEL name="grouped"/>
    <ADD first="pixel" second="#1"/>
    <CMP first="pixel" second="high"/>
    <JLT to="group_pixel"/>
  <RETURN from="to[length]"/>

  <!-- Puts pixel and other into one tree, if both are bright. A root is its blob's first pixel. -->
  <LABEL name="unite"/>
  <LOCALCALL name="find_root" to="root"/>
  <MOVE target="pixel" source="other"/>
  <LOCALCALL name="find_root" to="other"/>
  <MIN target="up" first="root" second="other"/>
  <CMP first="up" second="#0"/>
  <JLT to="united"/>
  <MAX first="root" second="other"/>
  <STORE topointed="parents" offset="root" from="up"/>
  <LABEL name="united"/>
  <RETURN/>

  <!-- Returns the root of pixel, or -1 if it is dark. The way up is halved for the next time. -->
  <LABEL name="find_root"/>
    <LOAD register="up" pointer="parents" offset="pixel"/>
    <CMP first="up" second="#0"/>
    <JLT to="at_root"/>
    <CMP first="up" second="pixel"/>
    <JEQ to="at_root"/>
    <LOAD register="up" pointer="parents" offset="up"/>
    <STORE topointed="parents" offset="pixel" from="up"/>
    <MOVE target="pixel" source="up"/>
    <JMP to="find_root"/>
  <LABEL name="at_root"/>
  <RETURN from="up"/>

  <!-- Sums each blob's area, rows and columns at its root, and returns the number of edge pixels. -->
  <LABEL name="add_up"/>
  <MUL target="length" first="size" second="#3"/>
  <FILL to="sums[length]" value="#0"/>
  <MOVE target="count" source="#0"/>
  <MOVE target="pixel" source="#0"/>
  <LABEL name="add_pixel"/>
    <LOAD register="value" pointer="marks" offset="pixel"/>
    <ADD first="count" second="value"/>
    <LOCALCALL name="find_root" to="root"/>
    <CMP first="root" second="#0"/>
    <JLT to="added"/>
    <DIV result="row" rest="column" first="pixel" second="width"/>
    <OPER target="here" op1="root" op2="#3" op3="sums" command="*+"/>
    <COPY to="area, rows, columns" from="here[#3]"/>
    <ADD first="area" second="#1"/>
    <ADD first="rows" second="row"/>
    <ADD first="columns" second="column"/>
    <COPY to="here[#3]" from="area, rows, columns"/>
    <LABEL name="added"/>
    <ADD first="pixel" second="#1"/>
    <CMP first="pixel" second="size"/>
    <JLT to="add_pixel"/>
  <RETURN from="count"/>

  <!-- Writes the blobs that are large enough from found on, and returns how many values that is. -->
  <LABEL name="list_blobs"/>
  <MAX first="least" second="#1"/>
  <MOVE target="to" source="found"/>
  <MOVE target="here" source="sums"/>
  <LABEL name="list_pixel"/>
    <LOAD register="area" pointer="here"/>
    <CMP first="area" second="least"/>
    <JLT to="listed"/>
    <COPY to="area, rows, columns" from="here[#3]"/>
    <CONV register="area" to="double" target="value"/>
    <DIV first="rows" second="value"/>
    <DIV first="columns" second="value"/>
    <COPY to="to[#3]" from="area, rows, columns"/>
    <ADD first="to" second="#3"/>
    <LABEL name="listed"/>
    <ADD first="here" second="#3"/>
    <CMP first="here" second="found"/>
    <JLT to="list_pixel"/>
  <SUB target="length" first="to" second="found"/>
  <RETURN from="length"/>
</XMLVM>
