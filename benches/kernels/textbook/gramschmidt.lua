-- The QR factors of a random matrix of order n by modified Gram-Schmidt.
local abs = math.abs
local floor = math.floor
local sqrt = math.sqrt
local Q = {} for i = 0, 489999 do Q[i] = 0 end
local R = {} for i = 0, 489999 do R[i] = 0 end
local function main(n)
  local seed = 1907
  for i = 0, n * n - 1 do
    seed = seed * 16807 % 2147483647
    Q[i] = seed / 2147483647.0 - 0.5
  end
  for k = 0, n - 1 do
    local norm = 0.0
    for i = 0, n - 1 do
      norm = norm + Q[i * n + k] * Q[i * n + k]
    end
    norm = sqrt(norm)
    R[k * n + k] = norm
    for i = 0, n - 1 do
      Q[i * n + k] = Q[i * n + k] / norm
    end
    for j = k + 1, n - 1 do
      local dot = 0.0
      for i = 0, n - 1 do
        dot = dot + Q[i * n + k] * Q[i * n + j]
      end
      R[k * n + j] = dot
      for i = 0, n - 1 do
        Q[i * n + j] = Q[i * n + j] - dot * Q[i * n + k]
      end
    end
  end
  local total = 0.0
  for i = 0, n * n - 1 do
    total = total + abs(R[i])
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
