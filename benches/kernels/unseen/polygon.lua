-- Counts the points of an n by n grid inside a star-shaped polygon, by ray casting.
local CORNERS = 60
local PX = {} for i = 0, 59 do PX[i] = 0 end
local PY = {} for i = 0, 59 do PY[i] = 0 end
local function inside(x, y)
  local crossings = 0
  local j = CORNERS - 1
  for i = 0, CORNERS - 1 do
    if (PY[i] > y and PY[j] <= y) or (PY[j] > y and PY[i] <= y) then
      if x < PX[i] + (y - PY[i]) * (PX[j] - PX[i]) / (PY[j] - PY[i]) then
        crossings = crossings + 1
      end
    end
    j = i
  end
  return crossings % 2
end
local function main(n)
  local c = 1.0
  local s = 0.0
  for i = 0, CORNERS - 1 do
    local radius = 0.5 + i * 7 % 11 / 20.0
    PX[i] = radius * c
    PY[i] = radius * s
    local turned = c * 0.9945218953682733 - s * 0.10452846326765347
    s = s * 0.9945218953682733 + c * 0.10452846326765347
    c = turned
  end
  local count = 0
  for row = 0, n - 1 do
    for col = 0, n - 1 do
      count = count + inside((2.0 * col + 1.0) / n - 1.0, (2.0 * row + 1.0) / n - 1.0)
    end
  end
  return count
end
print(string.format("%.0f", main(tonumber((...)))))
