-- Pancake flips over all permutations of n: the checksum times 100, plus the maximum.
local P = {} for i = 0, 15 do P[i] = 0 end
local Q = {} for i = 0, 15 do Q[i] = 0 end
local C = {} for i = 0, 15 do C[i] = 0 end
local function main(n)
  local i, sign, total, most, k, flips, j, v
  for at = 1, (n + 1) - 1, 1 do
    P[at] = at
  end
  sign = 1
  total = 0
  most = 0
  k = 2
  while k <= n do
    for at = 1, (n + 1) - 1, 1 do
      Q[at] = P[at]
    end
    flips = 0
    while Q[1] ~= 1 do
      i = 1
      j = Q[1]
      while i < j do
        v = Q[i]
        Q[i] = Q[j]
        Q[j] = v
        i = i + 1
        j = j - 1
      end
      flips = flips + 1
    end
    total = total + (sign * flips)
    sign = 0 - sign
    if flips > most then
      most = flips
    end
    k = 2
    while k <= n do
      v = P[1]
      for at = 1, k - 1, 1 do
        P[at] = P[at + 1]
      end
      P[k] = v
      C[k] = C[k] + 1
      if C[k] < k then
        break
      end
      C[k] = 0
      k = k + 1
    end
  end
  return (total * 100) + most
end
print(string.format("%.0f", main(tonumber((...)))))
