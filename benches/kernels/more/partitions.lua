-- Counts the partitions of n by plain recursion.
local function count(rest, largest)
  if rest == 0 or largest == 1 then
    return 1
  end
  if largest > rest then
    return count(rest, rest)
  end
  return count(rest - largest, largest) + count(rest, largest - 1)
end
local function main(n)
  return count(n, n)
end
print(string.format("%.0f", main(tonumber((...)))))
