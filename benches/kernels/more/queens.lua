-- Counts the placements of n queens by backtracking.
local COL = {} for i = 0, 31 do COL[i] = 0 end
local UP = {} for i = 0, 63 do UP[i] = 0 end
local DOWN = {} for i = 0, 63 do DOWN[i] = 0 end
local function place(row, n)
  local count
  if row == n then
    return 1
  end
  count = 0
  for c = 0, n - 1, 1 do
    if COL[c] == 0 and UP[row + c] == 0 and DOWN[(row - c) + n] == 0 then
      COL[c] = 1
      UP[row + c] = 1
      DOWN[(row - c) + n] = 1
      count = count + place(row + 1, n)
      COL[c] = 0
      UP[row + c] = 0
      DOWN[(row - c) + n] = 0
    end
  end
  return count
end
local function main(n)
  return place(0, n)
end
print(string.format("%.0f", main(tonumber((...)))))
