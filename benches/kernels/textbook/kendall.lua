-- Kendall's rank correlation of n correlated pairs.
local floor = math.floor
local X = {} for i = 0, 39999 do X[i] = 0 end
local Y = {} for i = 0, 39999 do Y[i] = 0 end
local seed = 1938
local function uniform()
  seed = seed * 48271 % 2147483647
  return seed / 2147483647.0
end
local function main(n)
  for i = 0, n - 1 do
    X[i] = uniform()
    Y[i] = 0.6 * X[i] + 0.4 * uniform()
  end
  local concordant = 0
  local discordant = 0
  for i = 0, n - 1 do
    for j = i + 1, n - 1 do
      local product = (X[i] - X[j]) * (Y[i] - Y[j])
      if product > 0.0 then
        concordant = concordant + 1
      elseif product < 0.0 then
        discordant = discordant + 1
      end
    end
  end
  local tau = (concordant - discordant) / (0.5 * n * (n - 1))
  return floor(tau * 1000000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
