-- Sums the odd numbers up to n that pass Fermat's test to base 2 but not to base 3.
local floor = math.floor
local function power(base, exponent, modulus)
  local result = 1
  while exponent > 0 do
    if exponent % 2 == 1 then
      result = result * base % modulus
    end
    base = base * base % modulus
    exponent = floor(exponent / 2)
  end
  return result
end
local function main(n)
  local total = 0
  for m = 5, n, 2 do
    if power(2, m - 1, m) == 1 and power(3, m - 1, m) ~= 1 then
      total = total + m
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
