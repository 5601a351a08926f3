-- The lengths of Huffman codes for n random frequency tables, with a binary heap.
local floor = math.floor
local SYMBOLS = 256
local HEAP = {} for i = 0, 256 do HEAP[i] = 0 end
local size = 0
local function push(weight)
  size = size + 1
  local i = size
  while i > 1 and HEAP[floor(i / 2)] > weight do
    HEAP[i] = HEAP[floor(i / 2)]
    i = floor(i / 2)
  end
  HEAP[i] = weight
end
local function pop()
  local least = HEAP[1]
  local last = HEAP[size]
  size = size - 1
  local i = 1
  while 2 * i <= size do
    local child = 2 * i
    if child < size and HEAP[child + 1] < HEAP[child] then
      child = child + 1
    end
    if HEAP[child] >= last then
      break
    end
    HEAP[i] = HEAP[child]
    i = child
  end
  HEAP[i] = last
  return least
end
local function main(n)
  local seed = 1952
  local bits = 0
  for _ = 0, n - 1 do
    size = 0
    for _ = 0, SYMBOLS - 1 do
      seed = seed * 16807 % 2147483647
      push(1 + seed % 5000)
    end
    while size > 1 do
      local a = pop()
      local b = pop()
      bits = bits + (a + b)
      push(a + b)
    end
  end
  return bits
end
print(string.format("%.0f", main(tonumber((...)))))
