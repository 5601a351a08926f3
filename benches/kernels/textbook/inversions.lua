-- Counts the inversions of n random numbers with a recursive merge sort.
local floor = math.floor
local A = {} for i = 0, 1199999 do A[i] = 0 end
local SPARE = {} for i = 0, 1199999 do SPARE[i] = 0 end
local function sort(lo, hi)
  if hi - lo < 2 then
    return 0
  end
  local mid = floor((lo + hi) / 2)
  local count = sort(lo, mid)
  count = count + sort(mid, hi)
  local i = lo
  local j = mid
  for k = lo, hi - 1 do
    if j >= hi or (i < mid and A[i] <= A[j]) then
      SPARE[k] = A[i]
      i = i + 1
    else
      SPARE[k] = A[j]
      j = j + 1
      count = count + (mid - i)
    end
  end
  for k = lo, hi - 1 do
    A[k] = SPARE[k]
  end
  return count
end
local function main(n)
  local seed = 1945
  for i = 0, n - 1 do
    seed = seed * 48271 % 2147483647
    A[i] = seed % 1000000
  end
  return sort(0, n)
end
print(string.format("%.0f", main(tonumber((...)))))
