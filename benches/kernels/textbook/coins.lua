-- The fewest coins for every amount below 2,000, in each of n random coinages.
local LIMIT = 2000
local KINDS = 8
local COIN = {} for i = 0, 7 do COIN[i] = 0 end
local FEWEST = {} for i = 0, 1999 do FEWEST[i] = 0 end
local function main(n)
  local seed = 250
  local total = 0
  COIN[0] = 1
  for _ = 0, n - 1 do
    for k = 1, KINDS - 1 do
      seed = seed * 16807 % 2147483647
      COIN[k] = COIN[k - 1] + 1 + seed % (10 * k)
    end
    for amount = 1, LIMIT - 1 do
      local best = LIMIT
      for k = 0, KINDS - 1 do
        if COIN[k] <= amount and FEWEST[amount - COIN[k]] + 1 < best then
          best = FEWEST[amount - COIN[k]] + 1
        end
      end
      FEWEST[amount] = best
      total = total + best
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
