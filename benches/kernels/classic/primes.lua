-- The n-th prime, by trial division with the primes found so far.
local P = {} for i = 0, 400000 do P[i] = 0 end
local function main(n)
  local found, c, j, p
  P[1] = 2
  P[2] = 3
  found = 2
  c = 3
  while found < n do
    c = c + 2
    j = 2
    p = 3
    while ((p * p) <= c) and ((c % p) ~= 0) do
      j = j + 1
      p = P[j]
    end
    if (p * p) > c then
      found = found + 1
      P[found] = c
    end
  end
  return P[n]
end
print(string.format("%.0f", main(tonumber((...)))))
