-- All-pairs shortest paths on n nodes.
local D = {} for i = 0, 144399 do D[i] = 0 end
local function main(n)
  local x, d
  x = 5
  for i = 0, (n * n) - 1, 1 do
    x = (x * 48271) % 2147483647
    D[i] = (x % 1000) + 1
  end
  for k = 0, n - 1, 1 do
    for i = 0, n - 1, 1 do
      for j = 0, n - 1, 1 do
        d = D[(i * n) + k] + D[(k * n) + j]
        if d < D[(i * n) + j] then
          D[(i * n) + j] = d
        end
      end
    end
  end
  x = 0
  for i = 0, (n * n) - 1, 1 do
    x = x + D[i]
  end
  return x
end
print(string.format("%.0f", main(tonumber((...)))))
