-- The volume of the six-dimensional unit ball, from n random points.
local floor = math.floor
local function main(n)
  local seed = 314159
  local inside = 0
  for _ = 0, n - 1 do
    local radius = 0.0
    for _ = 0, 5 do
      seed = seed * 48271 % 2147483647
      local x = 2.0 * seed / 2147483647.0 - 1.0
      radius = radius + x * x
    end
    if radius <= 1.0 then
      inside = inside + 1
    end
  end
  return floor(64.0 * inside / n * 100000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
