-- A table of n incomplete elliptic integrals of the first kind, by Simpson's rule.
local floor = math.floor
local sqrt = math.sqrt
local PANELS = 1000
local TABLE = {} for i = 0, 199999 do TABLE[i] = 0 end
local function integrand(t, m)
  return 1.0 / sqrt((1.0 - t * t) * (1.0 - m * t * t))
end
local function simpson(a, b, m)
  local h = (b - a) / PANELS
  local sum = integrand(a, m) + integrand(b, m)
  for i = 1, PANELS - 1 do
    if i % 2 == 1 then
      sum = sum + 4.0 * integrand(a + i * h, m)
    else
      sum = sum + 2.0 * integrand(a + i * h, m)
    end
  end
  return sum * h / 3.0
end
local function main(n)
  for p = 0, n - 1 do
    TABLE[p] = simpson(0.0, 0.9, p / n)
  end
  local total = 0.0
  for p = 0, n - 1 do
    total = total + TABLE[p]
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
