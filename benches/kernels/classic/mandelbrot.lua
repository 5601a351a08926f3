-- Total escape iterations over an n x n grid.
local function main(n)
  local total, ci, cr, x, y, i, v
  total = 0
  for py = 0, n - 1, 1 do
    ci = ((2.0 * (py)) / (n)) - 1.0
    for px = 0, n - 1, 1 do
      cr = ((2.0 * (px)) / (n)) - 1.5
      x = 0.0
      y = 0.0
      i = 0
      while (i < 150) and (((x * x) + (y * y)) <= 4.0) do
        v = ((x * x) - (y * y)) + cr
        y = ((2.0 * x) * y) + ci
        x = v
        i = i + 1
      end
      total = total + i
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
