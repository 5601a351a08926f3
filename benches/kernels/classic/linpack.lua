-- LU with partial pivoting and a solve, twice, on an n x n system.
local floor, abs = math.floor, math.abs
local A = {} for i = 0, 250499 do A[i] = 0.0 end
local function main(n)
  local w, x, total, p, top, v, row, f
  w = n + 1
  x = 1
  total = 0.0
  for _ = 0, 2 - 1, 1 do
    for i = 0, (n * w) - 1, 1 do
      x = (x * 48271) % 2147483647
      A[i] = ((x) / 2147483647.0) - 0.5
    end
    for k = 0, n - 1, 1 do
      p = k
      for i = k + 1, n - 1, 1 do
        if abs(A[(i * w) + k]) > abs(A[(p * w) + k]) then
          p = i
        end
      end
      top = k * w
      for j = k, w - 1, 1 do
        v = A[top + j]
        A[top + j] = A[(p * w) + j]
        A[(p * w) + j] = v
      end
      for i = k + 1, n - 1, 1 do
        row = i * w
        f = A[row + k] / A[top + k]
        for j = k, w - 1, 1 do
          A[row + j] = A[row + j] - (f * A[top + j])
        end
      end
    end
    for i = n - 1, (-1) + 1, -1 do
      v = A[(i * w) + n]
      for j = i + 1, n - 1, 1 do
        v = v - (A[(i * w) + j] * A[(j * w) + n])
      end
      A[(i * w) + n] = v / A[(i * w) + i]
      total = total + abs(A[(i * w) + n])
    end
  end
  return floor(total * 1000000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
