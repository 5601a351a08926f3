-- Pi as the integral of 4/(1+x*x) by the midpoint rule, in the original idioms.
local floor = math.floor
local function main(n)
  local h, s, x
  h = 1.0 / (n)
  s = 0.0
  for i = 0, n - 1, 1 do
    x = ((i) + 0.5) * h
    s = s + (4.0 / (1.0 + (x * x)))
  end
  return floor((s * h) * 100000000000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
