-- Heap sort of n pseudo-random ints.
local floor = math.floor
local A = {} for i = 0, 999999 do A[i] = 0 end
local function sift(root, size)
  local v, child
  v = A[root]
  child = (root * 2) + 1
  while child < size do
    if child + 1 < size and A[child + 1] > A[child] then
      child = child + 1
    end
    if v >= A[child] then
      break
    end
    A[root] = A[child]
    root = child
    child = (root * 2) + 1
  end
  A[root] = v
end
local function main(n)
  local x, v
  x = 1
  for i = 0, n - 1, 1 do
    x = (x * 48271) % 2147483647
    A[i] = x
  end
  for i = floor(n / 2) - 1, -1 + 1, -1 do
    sift(i, n)
  end
  for i = n - 1, 0 + 1, -1 do
    v = A[0]
    A[0] = A[i]
    A[i] = v
    sift(0, i)
  end
  x = 0
  for i = 0, n - 1, 1 do
    x = ((x * 31) + A[i]) % 1000000007
  end
  return x
end
print(string.format("%.0f", main(tonumber((...)))))
