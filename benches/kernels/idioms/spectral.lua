-- The spectral norm of an n x n matrix given by a function.
local floor, sqrt = math.floor, math.sqrt
local U = {} for i = 0, 999 do U[i] = 0.0 end
local V = {} for i = 0, 999 do V[i] = 0.0 end
local T = {} for i = 0, 999 do T[i] = 0.0 end
local function entry(i, j)
  return 1.0 / ((floor(((i + j) * ((i + j) + 1)) / 2) + i) + 1)
end
local function main(n)
  local s, uv, uu
  for i = 0, n - 1, 1 do
    V[i] = 1.0
  end
  for _ = 0, 20 - 1, 1 do
    for i = 0, n - 1, 1 do
      U[i] = V[i]
    end
    for i = 0, n - 1, 1 do
      s = 0.0
      for j = 0, n - 1, 1 do
        s = s + (entry(i, j) * U[j])
      end
      T[i] = s
    end
    for i = 0, n - 1, 1 do
      s = 0.0
      for j = 0, n - 1, 1 do
        s = s + (entry(j, i) * T[j])
      end
      V[i] = s
    end
  end
  uv = 0.0
  uu = 0.0
  for i = 0, n - 1, 1 do
    uv = uv + (U[i] * V[i])
    uu = uu + (U[i] * U[i])
  end
  return floor((sqrt(uv / uu) * 1000000000.0) + 0.5)
end
print(string.format("%.0f", main(tonumber((...)))))
