-- Solves Poisson's equation on an n by n grid by n conjugate gradient steps on a sparse matrix.
local floor = math.floor
local START = {} for i = 0, 160000 do START[i] = 0 end
local COLUMN = {} for i = 0, 799999 do COLUMN[i] = 0 end
local VALUE = {} for i = 0, 799999 do VALUE[i] = 0 end
local X = {} for i = 0, 159999 do X[i] = 0 end
local R = {} for i = 0, 159999 do R[i] = 0 end
local P = {} for i = 0, 159999 do P[i] = 0 end
local Q = {} for i = 0, 159999 do Q[i] = 0 end
local entries = 0
local function append(column, value)
  COLUMN[entries] = column
  VALUE[entries] = value
  entries = entries + 1
end
local function main(n)
  local size = n * n
  local rho = 0.0
  for i = 0, size - 1 do
    if i >= n then
      append(i - n, -1.0)
    end
    if i % n > 0 then
      append(i - 1, -1.0)
    end
    append(i, 4.0)
    if i % n < n - 1 then
      append(i + 1, -1.0)
    end
    if i + n < size then
      append(i + n, -1.0)
    end
    START[i + 1] = entries
    R[i] = 1.0 + i % 7 / 7.0
    P[i] = R[i]
    rho = rho + R[i] * R[i]
  end
  for _ = 0, n - 1 do
    for i = 0, size - 1 do
      local sum = 0.0
      for e = START[i], START[i + 1] - 1 do
        sum = sum + VALUE[e] * P[COLUMN[e]]
      end
      Q[i] = sum
    end
    local curve = 0.0
    for i = 0, size - 1 do
      curve = curve + P[i] * Q[i]
    end
    local alpha = rho / curve
    for i = 0, size - 1 do
      X[i] = X[i] + alpha * P[i]
      R[i] = R[i] - alpha * Q[i]
    end
    local fresh = 0.0
    for i = 0, size - 1 do
      fresh = fresh + R[i] * R[i]
    end
    local beta = fresh / rho
    for i = 0, size - 1 do
      P[i] = R[i] + beta * P[i]
    end
    rho = fresh
  end
  local total = 0.0
  for i = 0, size - 1 do
    total = total + X[i]
  end
  return floor(total * 1000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
