-- Counts the clusters of n random bond percolation grids, with a union-find forest.
local L = 64
local PARENT = {} for i = 0, 4095 do PARENT[i] = 0 end
local SIZE = {} for i = 0, 4095 do SIZE[i] = 0 end
local function find(v)
  while PARENT[v] ~= v do
    PARENT[v] = PARENT[PARENT[v]]
    v = PARENT[v]
  end
  return v
end
local function unite(u, v)
  local a = find(u)
  local b = find(v)
  if a == b then
    return 0
  end
  if SIZE[a] < SIZE[b] then
    PARENT[a] = b
    SIZE[b] = SIZE[b] + SIZE[a]
  else
    PARENT[b] = a
    SIZE[a] = SIZE[a] + SIZE[b]
  end
  return 1
end
local function main(n)
  local seed = 2024
  local total = 0
  for _ = 0, n - 1 do
    for i = 0, L * L - 1 do
      PARENT[i] = i
      SIZE[i] = 1
    end
    local clusters = L * L
    for row = 0, L - 1 do
      for col = 0, L - 1 do
        local site = row * L + col
        seed = seed * 16807 % 2147483647
        if col + 1 < L and seed % 100 < 50 then
          clusters = clusters - unite(site, site + 1)
        end
        seed = seed * 16807 % 2147483647
        if row + 1 < L and seed % 100 < 50 then
          clusters = clusters - unite(site, site + L)
        end
      end
    end
    total = total + clusters
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
