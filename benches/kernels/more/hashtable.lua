-- Counts n pseudo-random keys in an open-addressing hash table.
local KEY = {} for i = 0, 131070 do KEY[i] = 0 end
local COUNT = {} for i = 0, 131070 do COUNT[i] = 0 end
local function slot(key)
  local h
  h = (key * 40503) % 131071
  while KEY[h] ~= 0 and KEY[h] ~= key do
    h = h + 1
    if h == 131071 then
      h = 0
    end
  end
  return h
end
local function main(n)
  local x, key, h
  x = 1
  for _ = 0, n - 1, 1 do
    x = (x * 48271) % 2147483647
    key = x % 90000
    key = ((key * key) % 1000003) + 1
    h = slot(key)
    KEY[h] = key
    COUNT[h] = COUNT[h] + 1
  end
  x = 0
  for i = 0, 131071 - 1, 1 do
    x = ((x * 31) + COUNT[i]) % 1000000007
  end
  return x
end
print(string.format("%.0f", main(tonumber((...)))))
