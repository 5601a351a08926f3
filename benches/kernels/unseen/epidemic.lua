-- The peak of an SIR epidemic for each of n contact rates, by the midpoint method.
local floor = math.floor
local PEAK = {} for i = 0, 49999 do PEAK[i] = 0 end
local function main(n)
  local dt = 0.1
  local recovery = 0.1
  for p = 0, n - 1 do
    local contact = 0.12 + 0.5 * p / n
    local s = 0.999
    local i = 0.001
    local peak = i
    for _ = 0, 1999 do
      local smid = s - 0.5 * dt * contact * s * i
      local imid = i + 0.5 * dt * (contact * s * i - recovery * i)
      local infections = contact * smid * imid
      s = s - dt * infections
      i = i + dt * (infections - recovery * imid)
      if i > peak then
        peak = i
      end
    end
    PEAK[p] = peak
  end
  local total = 0.0
  for p = 0, n - 1 do
    total = total + PEAK[p]
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
