-- Recursive quicksort of n pseudo-random ints, in the original idioms.
local floor = math.floor
local A = {} for i = 0, 2000000 do A[i] = 0 end
local function sort(lo, hi)
  local pivot, i, j, v
  if lo >= hi then
    return
  end
  pivot = A[floor((lo + hi) / 2)]
  i = lo
  j = hi
  while i <= j do
    while A[i] < pivot do
      i = i + 1
    end
    while A[j] > pivot do
      j = j - 1
    end
    if i <= j then
      v = A[i]
      A[i] = A[j]
      A[j] = v
      i = i + 1
      j = j - 1
    end
  end
  sort(lo, j)
  sort(i, hi)
end
local function main(n)
  local x
  x = 1
  for i = 1, (n + 1) - 1, 1 do
    x = (x * 48271) % 2147483647
    A[i] = x
  end
  sort(1, n)
  x = 0
  for i = 1, (n + 1) - 1, 1 do
    x = ((x * 31) + A[i]) % 1000000007
  end
  return x
end
print(string.format("%.0f", main(tonumber((...)))))
