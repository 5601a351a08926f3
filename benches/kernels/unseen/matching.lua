-- Maximum matchings in n random bipartite graphs, by augmenting paths.
local V = 300
local DEGREE = 3
local EDGE = {} for i = 0, 899 do EDGE[i] = 0 end
local MATE = {} for i = 0, 299 do MATE[i] = 0 end
local SEEN = {} for i = 0, 299 do SEEN[i] = 0 end
local function augment(u, stamp)
  for k = 0, DEGREE - 1 do
    local v = EDGE[u * DEGREE + k]
    if SEEN[v] ~= stamp then
      SEEN[v] = stamp
      if MATE[v] < 0 or augment(MATE[v], stamp) == 1 then
        MATE[v] = u
        return 1
      end
    end
  end
  return 0
end
local function main(n)
  local seed = 1955
  local total = 0
  for _ = 0, n - 1 do
    for e = 0, V * DEGREE - 1 do
      seed = seed * 48271 % 2147483647
      EDGE[e] = seed % V
    end
    for v = 0, V - 1 do
      MATE[v] = -1
      SEEN[v] = -1
    end
    for u = 0, V - 1 do
      total = total + augment(u, u)
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
