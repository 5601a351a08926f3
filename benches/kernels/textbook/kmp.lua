-- Finds n patterns in a random text with the Knuth-Morris-Pratt algorithm.
local LENGTH = 10000
local M = 7
local TEXT = {} for i = 0, 9999 do TEXT[i] = 0 end
local PATTERN = {} for i = 0, 6 do PATTERN[i] = 0 end
local BORDER = {} for i = 0, 6 do BORDER[i] = 0 end
local function main(n)
  local seed = 31
  for i = 0, LENGTH - 1 do
    seed = seed * 16807 % 2147483647
    TEXT[i] = seed % 3
  end
  local total = 0
  for _ = 0, n - 1 do
    for i = 0, M - 1 do
      seed = seed * 16807 % 2147483647
      PATTERN[i] = seed % 3
    end
    local k = 0
    for i = 1, M - 1 do
      while k > 0 and PATTERN[i] ~= PATTERN[k] do
        k = BORDER[k - 1]
      end
      if PATTERN[i] == PATTERN[k] then
        k = k + 1
      end
      BORDER[i] = k
    end
    k = 0
    for i = 0, LENGTH - 1 do
      while k > 0 and TEXT[i] ~= PATTERN[k] do
        k = BORDER[k - 1]
      end
      if TEXT[i] == PATTERN[k] then
        k = k + 1
      end
      if k == M then
        total = total + i
        k = BORDER[k - 1]
      end
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
