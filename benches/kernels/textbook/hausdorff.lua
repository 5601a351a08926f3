-- The Hausdorff distance and mean gap from one cloud of n points in space to another.
local floor = math.floor
local sqrt = math.sqrt
local AX = {} for i = 0, 19999 do AX[i] = 0 end
local AY = {} for i = 0, 19999 do AY[i] = 0 end
local AZ = {} for i = 0, 19999 do AZ[i] = 0 end
local BX = {} for i = 0, 19999 do BX[i] = 0 end
local BY = {} for i = 0, 19999 do BY[i] = 0 end
local BZ = {} for i = 0, 19999 do BZ[i] = 0 end
local seed = 1914
local function uniform()
  seed = seed * 16807 % 2147483647
  return seed / 2147483647.0
end
local function main(n)
  for i = 0, n - 1 do
    AX[i] = uniform()
    AY[i] = uniform()
    AZ[i] = uniform()
    BX[i] = uniform()
    BY[i] = uniform()
    BZ[i] = uniform()
  end
  local worst = 0.0
  local sum = 0.0
  for i = 0, n - 1 do
    local nearest = 1e+30
    for j = 0, n - 1 do
      local dx = AX[i] - BX[j]
      local dy = AY[i] - BY[j]
      local dz = AZ[i] - BZ[j]
      local d = dx * dx + dy * dy + dz * dz
      if d < nearest then
        nearest = d
      end
    end
    local gap = sqrt(nearest)
    sum = sum + gap
    if gap > worst then
      worst = gap
    end
  end
  return floor((worst + sum / n) * 1000000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
