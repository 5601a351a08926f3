-- A Lorenz system for each of n parameter values, 4,000 Euler steps each.
local floor, abs = math.floor, math.abs
local X = {} for i = 0, 3999 do X[i] = 0.0 end
local function main(n)
  local r, x, y, z, a, b, c, s
  for p = 0, n - 1, 1 do
    r = 20.0 + ((p) / 256.0)
    x = 1.0
    y = 1.0
    z = 1.0
    for _ = 0, 4000 - 1, 1 do
      a = 10.0 * (y - x)
      b = (x * (r - z)) - y
      c = (x * y) - (2.625 * z)
      x = x + (0.002 * a)
      y = y + (0.002 * b)
      z = z + (0.002 * c)
    end
    X[p] = x
  end
  s = 0.0
  for p = 0, n - 1, 1 do
    s = s + abs(X[p])
  end
  return floor(s * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
