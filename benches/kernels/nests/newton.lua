-- Newton's method for a cube root of each number up to n, until it stops moving.
local floor, abs = math.floor, math.abs
local function root(a)
  local x, step
  x = a
  step = 1.0
  while abs(step) > (1e-09 * x) do
    step = (((x * x) * x) - a) / ((3.0 * x) * x)
    x = x - step
  end
  return x
end
local function main(n)
  local s
  s = 0.0
  for i = 1, (n + 1) - 1, 1 do
    s = s + root((i))
  end
  return floor(s * 1000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
