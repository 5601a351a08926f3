-- Counts the subsets of given sum in n random lists, by backtracking with pruning.
local floor = math.floor
local M = 17
local ITEM = {} for i = 0, 16 do ITEM[i] = 0 end
local function search(k, need, left)
  if need == 0 then
    return 1
  end
  if k == M or left < need then
    return 0
  end
  local ways = search(k + 1, need, left - ITEM[k])
  if ITEM[k] <= need then
    ways = ways + search(k + 1, need - ITEM[k], left - ITEM[k])
  end
  return ways
end
local function main(n)
  local seed = 6006
  local total = 0
  for _ = 0, n - 1 do
    local sum = 0
    for i = 0, M - 1 do
      seed = seed * 16807 % 2147483647
      ITEM[i] = 1 + seed % 200
      sum = sum + ITEM[i]
    end
    total = total + search(0, floor(sum / 4), sum)
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
