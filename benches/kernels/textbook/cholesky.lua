-- The Cholesky factor of a symmetric positive definite matrix of order n.
local abs = math.abs
local floor = math.floor
local sqrt = math.sqrt
local A = {} for i = 0, 999999 do A[i] = 0 end
local L = {} for i = 0, 999999 do L[i] = 0 end
local function main(n)
  for i = 0, n - 1 do
    for j = 0, n - 1 do
      A[i * n + j] = 1.0 / (1.0 + 0.1 * (i - j) * (i - j))
    end
    A[i * n + i] = A[i * n + i] + 2.0
  end
  for i = 0, n - 1 do
    for j = 0, i do
      local sum = A[i * n + j]
      for k = 0, j - 1 do
        sum = sum - L[i * n + k] * L[j * n + k]
      end
      if i == j then
        L[i * n + j] = sqrt(sum)
      else
        L[i * n + j] = sum / L[j * n + j]
      end
    end
  end
  local total = 0.0
  for i = 0, n * n - 1 do
    total = total + abs(L[i])
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
