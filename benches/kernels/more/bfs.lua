-- Breadth-first search from n sources in a pseudo-random graph of 20,000 nodes.
local FIRST = {} for i = 0, 20000 do FIRST[i] = 0 end
local EDGE = {} for i = 0, 159999 do EDGE[i] = 0 end
local DIST = {} for i = 0, 19999 do DIST[i] = 0 end
local QUEUE = {} for i = 0, 19999 do QUEUE[i] = 0 end
local function search(source)
  local head, tail, total, u, d, v
  for i = 0, 20000 - 1, 1 do
    DIST[i] = -1
  end
  DIST[source] = 0
  QUEUE[0] = source
  head = 0
  tail = 1
  total = 0
  while head < tail do
    u = QUEUE[head]
    head = head + 1
    d = DIST[u] + 1
    for e = FIRST[u], FIRST[u + 1] - 1, 1 do
      v = EDGE[e]
      if DIST[v] < 0 then
        DIST[v] = d
        total = total + d
        QUEUE[tail] = v
        tail = tail + 1
      end
    end
  end
  return total
end
local function main(n)
  local x, edges, degree, total
  x = 1
  edges = 0
  for i = 0, 20000 - 1, 1 do
    x = (x * 48271) % 2147483647
    degree = (x % 7) + 2
    for _ = 0, degree - 1, 1 do
      x = (x * 48271) % 2147483647
      EDGE[edges] = x % 20000
      edges = edges + 1
    end
    FIRST[i + 1] = edges
  end
  total = 0
  for i = 0, n - 1, 1 do
    total = total + search(i)
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
