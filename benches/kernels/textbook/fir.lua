-- The energy of n blocks of a noisy sawtooth after a 48-tap low-pass filter.
local floor = math.floor
local TAPS = 48
local BLOCK = 1024
local H = {} for i = 0, 47 do H[i] = 0 end
local X = {} for i = 0, 1023 do X[i] = 0 end
local Y = {} for i = 0, 1023 do Y[i] = 0 end
local function main(n)
  for k = 0, TAPS - 1 do
    local u = (k - 23.5) / 24.0
    H[k] = (1.0 - u * u) / 32.0
  end
  local seed = 808
  local energy = 0.0
  for _ = 0, n - 1 do
    for i = 0, BLOCK - 1 do
      seed = seed * 16807 % 2147483647
      X[i] = i % 200 / 100.0 - 1.5 + seed / 2147483647.0
    end
    for i = TAPS - 1, BLOCK - 1 do
      local acc = 0.0
      for k = 0, TAPS - 1 do
        acc = acc + H[k] * X[i - k]
      end
      Y[i] = acc
    end
    for i = 0, BLOCK - 1 do
      energy = energy + Y[i] * Y[i]
    end
  end
  return floor(energy * 10000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
