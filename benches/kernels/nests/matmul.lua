-- Product of two n x n matrices by dot products, in the original idioms.
local floor = math.floor
local A = {} for i = 0, 159999 do A[i] = 0.0 end
local B = {} for i = 0, 159999 do B[i] = 0.0 end
local C = {} for i = 0, 159999 do C[i] = 0.0 end
local function main(n)
  local s
  for p = 0, (n * n) - 1, 1 do
    A[p] = (p % 13) / 7.0
    B[p] = (p % 17) / 3.0
  end
  for i = 0, n - 1, 1 do
    for j = 0, n - 1, 1 do
      s = 0.0
      for k = 0, n - 1, 1 do
        s = s + (A[(i * n) + k] * B[(k * n) + j])
      end
      C[(i * n) + j] = s
    end
  end
  s = 0.0
  for p = 0, (n * n) - 1, 1 do
    s = s + C[p]
  end
  return floor(s * 1000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
