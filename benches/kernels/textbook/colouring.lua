-- Counts the proper four-colourings of n random graphs by backtracking.
local V = 13
local EDGE = {} for i = 0, 168 do EDGE[i] = 0 end
local COLOUR = {} for i = 0, 12 do COLOUR[i] = 0 end
local function allowed(v, c)
  for u = 0, v - 1 do
    if EDGE[v * V + u] == 1 and COLOUR[u] == c then
      return 0
    end
  end
  return 1
end
local function extend(v)
  if v == V then
    return 1
  end
  local ways = 0
  for c = 0, 3 do
    if allowed(v, c) == 1 then
      COLOUR[v] = c
      ways = ways + extend(v + 1)
    end
  end
  return ways
end
local function main(n)
  local seed = 4711
  local total = 0
  for _ = 0, n - 1 do
    for v = 0, V - 1 do
      for u = 0, v - 1 do
        seed = seed * 16807 % 2147483647
        EDGE[v * V + u] = 0
        if seed % 100 < 15 or v - u < 3 then
          EDGE[v * V + u] = 1
        end
      end
    end
    total = total + extend(1)
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
