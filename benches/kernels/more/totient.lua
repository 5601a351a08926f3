-- Sums Euler's totient up to n by Euclid's algorithm.
local function gcd(a, b)
  local r
  while b ~= 0 do
    r = a % b
    a = b
    b = r
  end
  return a
end
local function main(n)
  local total
  total = 0
  for i = 1, (n + 1) - 1, 1 do
    for j = 1, (i + 1) - 1, 1 do
      if gcd(i, j) == 1 then
        total = total + 1
      end
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
