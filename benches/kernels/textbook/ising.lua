-- n Metropolis sweeps of the two-dimensional Ising model.
local L = 48
local SPIN = {} for i = 0, 2303 do SPIN[i] = 0 end
local ACCEPT = {} for i = 0, 4 do ACCEPT[i] = 0 end
local seed = 1925
local function uniform()
  seed = seed * 48271 % 2147483647
  return seed / 2147483647.0
end
local function main(n)
  ACCEPT[2] = 0.19
  ACCEPT[4] = 0.19 * 0.19
  for i = 0, L * L - 1 do
    SPIN[i] = 1
  end
  local total = 0
  for _ = 0, n - 1 do
    for i = 0, L - 1 do
      for j = 0, L - 1 do
        local field = SPIN[(i + 1) % L * L + j] + SPIN[(i + L - 1) % L * L + j]
        field = field + (SPIN[i * L + (j + 1) % L] + SPIN[i * L + (j + L - 1) % L])
        local cost = SPIN[i * L + j] * field
        if cost <= 0 or uniform() < ACCEPT[cost] then
          SPIN[i * L + j] = -SPIN[i * L + j]
        end
      end
    end
    local magnet = 0
    for i = 0, L * L - 1 do
      magnet = magnet + SPIN[i]
    end
    total = total + magnet * magnet
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
