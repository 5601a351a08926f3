-- Counts the strongly connected components of n random digraphs with Tarjan's algorithm.
local V = 600
local TARGET = {} for i = 0, 1199 do TARGET[i] = 0 end
local ORDER = {} for i = 0, 599 do ORDER[i] = 0 end
local LOW = {} for i = 0, 599 do LOW[i] = 0 end
local STACK = {} for i = 0, 599 do STACK[i] = 0 end
local WAITING = {} for i = 0, 599 do WAITING[i] = 0 end
local counter = 0
local top = 0
local function visit(v)
  local found = 0
  counter = counter + 1
  ORDER[v] = counter
  LOW[v] = counter
  STACK[top] = v
  top = top + 1
  WAITING[v] = 1
  for e = 2 * v, 2 * v + 2 - 1 do
    local w = TARGET[e]
    if ORDER[w] == 0 then
      found = found + visit(w)
      if LOW[w] < LOW[v] then
        LOW[v] = LOW[w]
      end
    elseif WAITING[w] == 1 and ORDER[w] < LOW[v] then
      LOW[v] = ORDER[w]
    end
  end
  if LOW[v] == ORDER[v] then
    while WAITING[v] == 1 do
      top = top - 1
      WAITING[STACK[top]] = 0
    end
    found = found + 1
  end
  return found
end
local function main(n)
  local seed = 1972
  local total = 0
  for _ = 0, n - 1 do
    for e = 0, V * 2 - 1 do
      seed = seed * 48271 % 2147483647
      TARGET[e] = seed % V
    end
    for v = 0, V - 1 do
      ORDER[v] = 0
    end
    counter = 0
    for v = 0, V - 1 do
      if ORDER[v] == 0 then
        total = total + visit(v)
      end
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
