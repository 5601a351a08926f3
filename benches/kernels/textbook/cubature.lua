-- The area of a curved surface by three-point Gauss-Legendre rules on n by n panels.
local floor = math.floor
local sqrt = math.sqrt
local NODE = {} for i = 0, 2 do NODE[i] = 0 end
local WEIGHT = {} for i = 0, 2 do WEIGHT[i] = 0 end
local function element(x, y)
  local dx = 2.0 * x * y + 1.0
  local dy = x * x - 3.0 * y * y
  return sqrt(1.0 + dx * dx + dy * dy)
end
local function main(n)
  NODE[0] = -sqrt(0.6)
  NODE[1] = 0.0
  NODE[2] = sqrt(0.6)
  WEIGHT[0] = 5.0 / 9.0
  WEIGHT[1] = 8.0 / 9.0
  WEIGHT[2] = 5.0 / 9.0
  local h = 2.0 / n
  local area = 0.0
  for i = 0, n - 1 do
    for j = 0, n - 1 do
      local panel = 0.0
      for p = 0, 2 do
        local x = (i + 0.5 + 0.5 * NODE[p]) * h
        for q = 0, 2 do
          local y = (j + 0.5 + 0.5 * NODE[q]) * h
          panel = panel + WEIGHT[p] * WEIGHT[q] * element(x, y)
        end
      end
      area = area + panel * h * h / 4.0
    end
  end
  return floor(area * 1000000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
