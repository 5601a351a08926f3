-- n leapfrog steps of the wave equation on a square membrane.
local floor = math.floor
local W = 100
local OLD = {} for i = 0, 9999 do OLD[i] = 0 end
local NOW = {} for i = 0, 9999 do NOW[i] = 0 end
local NEW = {} for i = 0, 9999 do NEW[i] = 0 end
local function main(n)
  for i = 1, W - 1 - 1 do
    for j = 1, W - 1 - 1 do
      NOW[i * W + j] = 1.0 / (1.0 + 0.05 * ((i - 30) * (i - 30) + (j - 45) * (j - 45)))
      OLD[i * W + j] = NOW[i * W + j]
    end
  end
  for _ = 0, n - 1 do
    for i = 1, W - 1 - 1 do
      for j = 1, W - 1 - 1 do
        local c = i * W + j
        local laplacian = NOW[c - W] + NOW[c + W] + NOW[c - 1] + NOW[c + 1] - 4.0 * NOW[c]
        NEW[c] = 2.0 * NOW[c] - OLD[c] + 0.25 * laplacian
      end
    end
    for c = 0, W * W - 1 do
      OLD[c] = NOW[c]
      NOW[c] = NEW[c]
    end
  end
  local total = 0.0
  for c = 0, W * W - 1 do
    total = total + NOW[c] * NOW[c]
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
