-- Tracks a randomly driven cart through n noisy readings with a Kalman filter.
local floor = math.floor
local function main(n)
  local seed = 1960
  local dt = 0.1
  local place = 0.0
  local speed = 1.0
  local x = 0.0
  local v = 0.0
  local pxx = 1.0
  local pxv = 0.0
  local pvv = 1.0
  local squares = 0.0
  for _ = 0, n - 1 do
    seed = seed * 16807 % 2147483647
    speed = speed + 0.2 * (seed / 2147483647.0 - 0.5)
    place = place + dt * speed
    seed = seed * 16807 % 2147483647
    local reading = place + seed / 2147483647.0 - 0.5
    x = x + dt * v
    pxx = pxx + dt * (2.0 * pxv + dt * pvv)
    pxv = pxv + dt * pvv
    pvv = pvv + 0.0033
    local gainx = pxx / (pxx + 0.083)
    local gainv = pxv / (pxx + 0.083)
    local surprise = reading - x
    x = x + gainx * surprise
    v = v + gainv * surprise
    pvv = pvv - gainv * pxv
    pxv = pxv - gainx * pxv
    pxx = pxx - gainx * pxx
    squares = squares + (x - place) * (x - place)
  end
  return floor(squares * 10000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
