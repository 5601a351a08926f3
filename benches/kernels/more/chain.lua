-- The cheapest order in which to multiply n matrices.
local DIM = {} for i = 0, 1000 do DIM[i] = 0 end
local COST = {} for i = 0, 999999 do COST[i] = 0 end
local function main(n)
  local x, j, best, c
  x = 3
  for i = 0, (n + 1) - 1, 1 do
    x = (x * 48271) % 2147483647
    DIM[i] = (x % 90) + 10
  end
  for span = 1, n - 1, 1 do
    for i = 0, (n - span) - 1, 1 do
      j = i + span
      best = 2000000000
      for k = i, j - 1, 1 do
        c = (COST[(i * n) + k] + COST[((k + 1) * n) + j]) + ((DIM[i] * DIM[k + 1]) * DIM[j + 1])
        if c < best then
          best = c
        end
      end
      COST[(i * n) + j] = best
    end
  end
  return COST[n - 1]
end
print(string.format("%.0f", main(tonumber((...)))))
