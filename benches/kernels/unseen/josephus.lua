-- Sums the survivors of the Josephus circles of up to n people, walking a linked ring.
local NEXT = {} for i = 0, 49999 do NEXT[i] = 0 end
local function survivor(people, count)
  for i = 0, people - 1 do
    NEXT[i] = (i + 1) % people
  end
  local at = people - 1
  while NEXT[at] ~= at do
    for _ = 1, count - 1 do
      at = NEXT[at]
    end
    NEXT[at] = NEXT[NEXT[at]]
  end
  return at + 1
end
local function main(n)
  local total = 0
  for people = 1, n do
    total = total + survivor(people, 5 + people % 13)
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
