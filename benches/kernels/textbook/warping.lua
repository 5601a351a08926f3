-- The dynamic time warping distance between two random walks of length n.
local abs = math.abs
local floor = math.floor
local X = {} for i = 0, 19999 do X[i] = 0 end
local Y = {} for i = 0, 19999 do Y[i] = 0 end
local ABOVE = {} for i = 0, 20000 do ABOVE[i] = 0 end
local ROW = {} for i = 0, 20000 do ROW[i] = 0 end
local function main(n)
  local seed = 555
  local x = 0.0
  local y = 0.0
  for i = 0, n - 1 do
    seed = seed * 16807 % 2147483647
    x = x + (seed / 2147483647.0 - 0.5)
    seed = seed * 16807 % 2147483647
    y = y + (seed / 2147483647.0 - 0.5)
    X[i] = x
    Y[i] = y
  end
  for j = 1, n do
    ABOVE[j] = 1e+30
  end
  for i = 1, n do
    ROW[0] = 1e+30
    for j = 1, n do
      local best = ABOVE[j - 1]
      if ABOVE[j] < best then
        best = ABOVE[j]
      end
      if ROW[j - 1] < best then
        best = ROW[j - 1]
      end
      ROW[j] = best + abs(X[i - 1] - Y[j - 1])
    end
    for j = 0, n do
      ABOVE[j] = ROW[j]
    end
  end
  return floor(ABOVE[n] * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
