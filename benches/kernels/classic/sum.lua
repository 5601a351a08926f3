-- The sum of i*i mod 1009 below n, in the original idioms.
local function main(n)
  local s, i
  s = 0
  i = 0
  while i < n do
    s = s + ((i * i) % 1009)
    i = i + 1
  end
  return s
end
print(string.format("%.0f", main(tonumber((...)))))
