-- Sixty rounds of Lloyd's k-means on n points in four dimensions.
local floor = math.floor
local K = 10
local D = 4
local POINT = {} for i = 0, 399999 do POINT[i] = 0 end
local CENTRE = {} for i = 0, 39 do CENTRE[i] = 0 end
local SUM = {} for i = 0, 39 do SUM[i] = 0 end
local COUNT = {} for i = 0, 9 do COUNT[i] = 0 end
local function main(n)
  local seed = 1957
  for i = 0, n * D - 1 do
    seed = seed * 16807 % 2147483647
    POINT[i] = seed / 2147483647.0
  end
  for i = 0, K * D - 1 do
    CENTRE[i] = POINT[i]
  end
  local inertia = 0.0
  for _ = 0, 59 do
    for i = 0, K * D - 1 do
      SUM[i] = 0.0
    end
    for c = 0, K - 1 do
      COUNT[c] = 0
    end
    for i = 0, n - 1 do
      local best = 0
      local least = 1e+30
      for c = 0, K - 1 do
        local distance = 0.0
        for d = 0, D - 1 do
          local gap = POINT[i * D + d] - CENTRE[c * D + d]
          distance = distance + gap * gap
        end
        if distance < least then
          least = distance
          best = c
        end
      end
      COUNT[best] = COUNT[best] + 1
      for d = 0, D - 1 do
        SUM[best * D + d] = SUM[best * D + d] + POINT[i * D + d]
      end
      inertia = inertia + least
    end
    for c = 0, K - 1 do
      if COUNT[c] > 0 then
        for d = 0, D - 1 do
          CENTRE[c * D + d] = SUM[c * D + d] / COUNT[c]
        end
      end
    end
  end
  return floor(inertia * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
