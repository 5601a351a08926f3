-- Prices American puts at n strikes by backward induction on a binomial tree.
local floor = math.floor
local sqrt = math.sqrt
local STEPS = 150
local STOCK = {} for i = 0, 150 do STOCK[i] = 0 end
local VALUE = {} for i = 0, 150 do VALUE[i] = 0 end
local function price(strike)
  local up = 1.0 + 0.25 * sqrt(1.0 / STEPS)
  local down = 1.0 / up
  local growth = 1.0 + 0.04 / STEPS
  local p = (growth - down) / (up - down)
  local discount = 1.0 / growth
  local lowest = 100.0
  for _ = 0, STEPS - 1 do
    lowest = lowest * down
  end
  for i = 0, STEPS do
    STOCK[i] = lowest
    VALUE[i] = 0.0
    if strike > lowest then
      VALUE[i] = strike - lowest
    end
    lowest = lowest * (up * up)
  end
  for level = STEPS - 1, 0, -1 do
    for i = 0, level do
      STOCK[i] = STOCK[i] * up
      local value = discount * (p * VALUE[i + 1] + (1.0 - p) * VALUE[i])
      if strike - STOCK[i] > value then
        value = strike - STOCK[i]
      end
      VALUE[i] = value
    end
  end
  return VALUE[0]
end
local function main(n)
  local total = 0.0
  for k = 0, n - 1 do
    total = total + price(80.0 + 40.0 * k / n)
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
