-- Sums the amicable numbers up to n, finding divisors by trial division.
local floor = math.floor
local function aliquot(m)
  local sum = 1
  local d = 2
  while d * d <= m do
    if m % d == 0 then
      sum = sum + d
      if d * d ~= m then
        sum = sum + floor(m / d)
      end
    end
    d = d + 1
  end
  return sum
end
local function main(n)
  local total = 0
  for a = 2, n do
    local b = aliquot(a)
    if b > a and aliquot(b) == a then
      total = total + (a + b)
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
