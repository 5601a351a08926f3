-- The range of a ball with quadratic air drag for each of n launch directions.
local floor = math.floor
local sqrt = math.sqrt
local RANGE = {} for i = 0, 49999 do RANGE[i] = 0 end
local function main(n)
  local dt = 0.002
  for p = 0, n - 1 do
    local slope = 0.1 + 2.0 * p / n
    local vx = 40.0 / sqrt(1.0 + slope * slope)
    local vy = slope * vx
    local x = 0.0
    local y = 1.0
    while y > 0.0 do
      local speed = sqrt(vx * vx + vy * vy)
      vx = vx - 0.008 * speed * vx * dt
      vy = vy - (9.81 + 0.008 * speed * vy) * dt
      x = x + vx * dt
      y = y + vy * dt
    end
    RANGE[p] = x
  end
  local total = 0.0
  for p = 0, n - 1 do
    total = total + RANGE[p]
  end
  return floor(total * 10000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
