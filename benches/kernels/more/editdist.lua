-- The edit distance of two pseudo-random strings of n letters.
local A = {} for i = 0, 9999 do A[i] = 0 end
local B = {} for i = 0, 9999 do B[i] = 0 end
local ROW = {} for i = 0, 10000 do ROW[i] = 0 end
local function main(n)
  local x, diagonal, a, best, left
  x = 1
  for i = 0, n - 1, 1 do
    x = (x * 48271) % 2147483647
    A[i] = x % 4
    x = (x * 48271) % 2147483647
    B[i] = x % 4
  end
  for j = 0, (n + 1) - 1, 1 do
    ROW[j] = j
  end
  for i = 0, n - 1, 1 do
    diagonal = ROW[0]
    ROW[0] = i + 1
    a = A[i]
    for j = 0, n - 1, 1 do
      best = diagonal
      if a ~= B[j] then
        best = best + 1
      end
      diagonal = ROW[j + 1]
      if diagonal + 1 < best then
        best = diagonal + 1
      end
      left = ROW[j] + 1
      if left < best then
        best = left
      end
      ROW[j + 1] = best
    end
  end
  return ROW[n]
end
print(string.format("%.0f", main(tonumber((...)))))
