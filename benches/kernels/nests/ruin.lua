-- n random walks, each with its own generator, until one of two walls.
local floor = math.floor
local ENDS = {} for i = 0, 1 do ENDS[i] = 0 end
local function main(n)
  local steps, g, x
  steps = 0
  for w = 0, n - 1, 1 do
    g = ((w * 7919) + 13) % 2147483647
    x = 12
    while (x > 0) and (x < 60) do
      g = (g * 48271) % 2147483647
      if g < 1073741824 then
        x = x + 1
      else
        x = x - 1
      end
      steps = steps + 1
    end
    ENDS[floor(x / 60)] = ENDS[floor(x / 60)] + 1
  end
  return (steps * 1000) + (ENDS[1] % 1000)
end
print(string.format("%.0f", main(tonumber((...)))))
