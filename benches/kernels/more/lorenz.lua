-- n fourth-order Runge-Kutta steps of the Lorenz system.
local floor, abs = math.floor, math.abs
local D = {} for i = 0, 2 do D[i] = 0.0 end
local function slope(x, y, z)
  D[0] = 10.0 * (y - x)
  D[1] = (x * (28.0 - z)) - y
  D[2] = (x * y) - (2.6666666666666665 * z)
end
local function main(n)
  local x, y, z, h, half, sixth, sx, sy, sz
  x = 1.0
  y = 1.0
  z = 1.0
  h = 0.001
  half = h * 0.5
  sixth = h / 6.0
  for _ = 0, n - 1, 1 do
    slope(x, y, z)
    sx = D[0]
    sy = D[1]
    sz = D[2]
    slope(x + (half * D[0]), y + (half * D[1]), z + (half * D[2]))
    sx = sx + (2.0 * D[0])
    sy = sy + (2.0 * D[1])
    sz = sz + (2.0 * D[2])
    slope(x + (half * D[0]), y + (half * D[1]), z + (half * D[2]))
    sx = sx + (2.0 * D[0])
    sy = sy + (2.0 * D[1])
    sz = sz + (2.0 * D[2])
    slope(x + (h * D[0]), y + (h * D[1]), z + (h * D[2]))
    x = x + (sixth * (sx + D[0]))
    y = y + (sixth * (sy + D[1]))
    z = z + (sixth * (sz + D[2]))
  end
  return floor(((abs(x) + abs(y)) + z) * 1000000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
