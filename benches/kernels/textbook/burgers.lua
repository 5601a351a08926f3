-- n Lax-Friedrichs steps of Burgers' equation on a ring.
local floor = math.floor
local CELLS = 2000
local U = {} for i = 0, 2001 do U[i] = 0 end
local NEXT = {} for i = 0, 2001 do NEXT[i] = 0 end
local function flux(u)
  return 0.5 * u * u
end
local function main(n)
  for i = 1, CELLS do
    local x = (i - 0.5) / CELLS
    U[i] = 0.2 + 16.0 * x * x * (1.0 - x) * (1.0 - x)
  end
  for _ = 0, n - 1 do
    U[0] = U[CELLS]
    U[CELLS + 1] = U[1]
    for i = 1, CELLS do
      NEXT[i] = 0.5 * (U[i - 1] + U[i + 1]) - 0.25 * (flux(U[i + 1]) - flux(U[i - 1]))
    end
    for i = 1, CELLS do
      U[i] = NEXT[i]
    end
  end
  local total = 0.0
  for i = 1, CELLS do
    total = total + U[i] * U[i] * i
  end
  return floor(total * 1000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
