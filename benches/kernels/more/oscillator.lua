-- n steps of Heun's method on a forced Duffing oscillator.
local floor, abs = math.floor, math.abs
local function force(x, v, drive)
  return ((x - ((x * x) * x)) - (0.3 * v)) + drive
end
local function main(n)
  local x, v, c, s, h, crossings, a, w, b
  x = 1.0
  v = 0.0
  c = 0.2
  s = 0.0
  h = 0.001
  crossings = 0
  for _ = 0, n - 1, 1 do
    a = force(x, v, c)
    s = s + (h * c)
    c = c - (h * s)
    w = v + (h * a)
    b = force(x + (h * v), w, c)
    x = x + ((h * 0.5) * (v + w))
    w = v + ((h * 0.5) * (a + b))
    if w * v < 0.0 then
      crossings = crossings + 1
    end
    v = w
  end
  return floor(abs(x) * 1000000000.0) + crossings
end
print(string.format("%.0f", main(tonumber((...)))))
