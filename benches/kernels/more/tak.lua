-- Takeuchi's function of 3n, 2n and n.
local function tak(x, y, z)
  if y >= x then
    return z
  end
  return tak(tak(x - 1, y, z), tak(y - 1, z, x), tak(z - 1, x, y))
end
local function main(n)
  return tak(n * 3, n * 2, n)
end
print(string.format("%.0f", main(tonumber((...)))))
