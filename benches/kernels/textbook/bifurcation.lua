-- The variance of the logistic map's orbit for each of n growth rates.
local floor = math.floor
local SPREAD = {} for i = 0, 49999 do SPREAD[i] = 0 end
local function main(n)
  for p = 0, n - 1 do
    local rate = 2.8 + 1.2 * p / n
    local x = 0.4
    for _ = 0, 499 do
      x = rate * x * (1.0 - x)
    end
    local sum = 0.0
    local squares = 0.0
    for _ = 0, 1999 do
      x = rate * x * (1.0 - x)
      sum = sum + x
      squares = squares + x * x
    end
    local mean = sum / 2000.0
    SPREAD[p] = squares / 2000.0 - mean * mean
  end
  local total = 0.0
  for p = 0, n - 1 do
    total = total + SPREAD[p]
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
