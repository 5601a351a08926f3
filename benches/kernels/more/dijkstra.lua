-- Shortest paths from n sources in a pseudo-random graph, with a binary heap.
local floor = math.floor
local TO = {} for i = 0, 49999 do TO[i] = 0 end
local WEIGHT = {} for i = 0, 49999 do WEIGHT[i] = 0 end
local DIST = {} for i = 0, 9999 do DIST[i] = 0 end
local COST = {} for i = 0, 50001 do COST[i] = 0 end
local NODE = {} for i = 0, 50001 do NODE[i] = 0 end
local function push(size, cost, node)
  local parent
  while size > 1 do
    parent = floor(size / 2)
    if COST[parent] <= cost then
      break
    end
    COST[size] = COST[parent]
    NODE[size] = NODE[parent]
    size = parent
  end
  COST[size] = cost
  NODE[size] = node
end
local function pop(size)
  local cost, node, hole, child
  cost = COST[size]
  node = NODE[size]
  hole = 1
  child = 2
  while child < size do
    if COST[child + 1] < COST[child] then
      child = child + 1
    end
    if cost <= COST[child] then
      break
    end
    COST[hole] = COST[child]
    NODE[hole] = NODE[child]
    hole = child
    child = hole + hole
  end
  COST[hole] = cost
  NODE[hole] = node
end
local function main(n)
  local x, total, size, d, u, v, w
  x = 7
  for e = 0, 50000 - 1, 1 do
    x = (x * 48271) % 2147483647
    TO[e] = x % 10000
    WEIGHT[e] = (floor(x / 10000) % 100) + 1
  end
  total = 0
  for source = 0, n - 1, 1 do
    for i = 0, 10000 - 1, 1 do
      DIST[i] = 1000000
    end
    DIST[source] = 0
    size = 1
    push(size, 0, source)
    while size > 0 do
      d = COST[1]
      u = NODE[1]
      pop(size)
      size = size - 1
      if d == DIST[u] then
        total = total + d
        for e = u * 5, ((u * 5) + 5) - 1, 1 do
          v = TO[e]
          w = d + WEIGHT[e]
          if w < DIST[v] then
            DIST[v] = w
            size = size + 1
            push(size, w, v)
          end
        end
      end
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
