-- n double sweeps of Jacobi relaxation on a 200 x 200 grid.
local floor = math.floor
local A = {} for i = 0, 39999 do A[i] = 0.0 end
local B = {} for i = 0, 39999 do B[i] = 0.0 end
local function main(n)
  local k, total
  for j = 0, 200 - 1, 1 do
    A[j] = 100.0
    B[j] = 100.0
  end
  for _ = 0, n - 1, 1 do
    for i = 1, 199 - 1, 1 do
      for j = 1, 199 - 1, 1 do
        k = (i * 200) + j
        B[k] = (((A[k - 1] + A[k + 1]) + A[k - 200]) + A[k + 200]) * 0.25
      end
    end
    for i = 1, 199 - 1, 1 do
      for j = 1, 199 - 1, 1 do
        k = (i * 200) + j
        A[k] = (((B[k - 1] + B[k + 1]) + B[k - 200]) + B[k + 200]) * 0.25
      end
    end
  end
  total = 0.0
  for i = 0, 40000 - 1, 1 do
    total = total + A[i]
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
