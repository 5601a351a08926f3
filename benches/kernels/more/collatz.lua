-- The total length of the Collatz sequences that start below n.
local floor = math.floor
local function main(n)
  local total, x
  total = 0
  for i = 1, n - 1, 1 do
    x = i
    while x ~= 1 do
      if x % 2 == 0 then
        x = floor(x / 2)
      else
        x = (x * 3) + 1
      end
      total = total + 1
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
