-- Five bodies under gravity for n steps.
local floor, sqrt, abs = math.floor, math.sqrt, math.abs
local X = {} for i = 0, 5 do X[i] = 0.0 end
local Y = {} for i = 0, 5 do Y[i] = 0.0 end
local Z = {} for i = 0, 5 do Z[i] = 0.0 end
local U = {} for i = 0, 5 do U[i] = 0.0 end
local V = {} for i = 0, 5 do V[i] = 0.0 end
local W = {} for i = 0, 5 do W[i] = 0.0 end
local M = {} for i = 0, 5 do M[i] = 0.0 end
local function main(n)
  local dx, dy, dz, d, f, a, b
  M[1] = 40.0
  for i = 2, 6 - 1, 1 do
    M[i] = 0.04 / (i * i)
    X[i] = (i * i)
    Z[i] = 0.1 * (i)
    V[i] = sqrt(40.0 / X[i])
  end
  for _ = 0, n - 1, 1 do
    for i = 1, 6 - 1, 1 do
      for j = i + 1, 6 - 1, 1 do
        dx = X[i] - X[j]
        dy = Y[i] - Y[j]
        dz = Z[i] - Z[j]
        d = ((dx * dx) + (dy * dy)) + (dz * dz)
        f = 0.01 / (d * sqrt(d))
        a = M[j] * f
        b = M[i] * f
        U[i] = U[i] - (dx * a)
        V[i] = V[i] - (dy * a)
        W[i] = W[i] - (dz * a)
        U[j] = U[j] + (dx * b)
        V[j] = V[j] + (dy * b)
        W[j] = W[j] + (dz * b)
      end
    end
    for i = 1, 6 - 1, 1 do
      X[i] = X[i] + (0.01 * U[i])
      Y[i] = Y[i] + (0.01 * V[i])
      Z[i] = Z[i] + (0.01 * W[i])
    end
  end
  return floor(abs(X[2] + Y[5]) * 1000000000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
