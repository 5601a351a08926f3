-- Inserts n random keys into a binary search tree and sums the depths of its nodes.
local KEY = {} for i = 0, 600000 do KEY[i] = 0 end
local LEFT = {} for i = 0, 600000 do LEFT[i] = 0 end
local RIGHT = {} for i = 0, 600000 do RIGHT[i] = 0 end
local function insert(node, key)
  KEY[node] = key
  local at = 1
  while at ~= node do
    if key < KEY[at] then
      if LEFT[at] == 0 then
        LEFT[at] = node
      end
      at = LEFT[at]
    else
      if RIGHT[at] == 0 then
        RIGHT[at] = node
      end
      at = RIGHT[at]
    end
  end
end
local function depths(node, depth)
  if node == 0 then
    return 0
  end
  return depth + depths(LEFT[node], depth + 1) + depths(RIGHT[node], depth + 1)
end
local function main(n)
  local seed = 987654
  for i = 1, n do
    seed = seed * 48271 % 2147483647
    insert(i, seed)
  end
  return depths(1, 1)
end
print(string.format("%.0f", main(tonumber((...)))))
