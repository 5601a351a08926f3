-- Counts the primes up to 100,000 with a sieve, n times.
local F = {} for i = 0, 100000 do F[i] = 0 end
local function main(n)
  local count, j
  count = 0
  for _ = 0, n - 1, 1 do
    for i = 2, 100001 - 1, 1 do
      F[i] = 1
    end
    for i = 2, 100001 - 1, 1 do
      if F[i] == 1 then
        count = count + 1
        j = i + i
        while j <= 100000 do
          F[j] = 0
          j = j + i
        end
      end
    end
  end
  return count
end
print(string.format("%.0f", main(tonumber((...)))))
