-- Adds or removes n pseudo-random keys in a chained hash set.
local HEAD = {} for i = 0, 16380 do HEAD[i] = 0 end
local KEY = {} for i = 0, 65536 do KEY[i] = 0 end
local LINK = {} for i = 0, 65536 do LINK[i] = 0 end
local function main(n)
  local spare, size, total, x, key, bucket, before, node
  for i = 1, 65536 - 1, 1 do
    LINK[i] = i + 1
  end
  spare = 1
  size = 0
  total = 0
  x = 13
  for _ = 0, n - 1, 1 do
    x = (x * 48271) % 2147483647
    key = (x % 65536) * 7919
    bucket = key % 16381
    before = 0
    node = HEAD[bucket]
    while node ~= 0 and KEY[node] ~= key do
      before = node
      node = LINK[node]
    end
    if node == 0 then
      node = spare
      spare = LINK[node]
      KEY[node] = key
      LINK[node] = HEAD[bucket]
      HEAD[bucket] = node
      size = size + 1
    else
      if before == 0 then
        HEAD[bucket] = LINK[node]
      else
        LINK[before] = LINK[node]
      end
      LINK[node] = spare
      spare = node
      size = size - 1
    end
    total = total + size
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
