-- The 0/1 knapsack of n items and a capacity of 50,000.
local BEST = {} for i = 0, 50000 do BEST[i] = 0 end
local function main(n)
  local x, weight, value, v
  x = 1
  for _ = 0, n - 1, 1 do
    x = (x * 48271) % 2147483647
    weight = (x % 1000) + 1
    x = (x * 48271) % 2147483647
    value = (x % 1000) + 1
    for w = 50000, (weight - 1) + 1, -1 do
      v = BEST[w - weight] + value
      if v > BEST[w] then
        BEST[w] = v
      end
    end
  end
  return BEST[50000]
end
print(string.format("%.0f", main(tonumber((...)))))
