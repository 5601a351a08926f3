-- Edge strength over a 256 x 256 image, n times.
local abs = math.abs
local I = {} for i = 0, 65535 do I[i] = 0 end
local E = {} for i = 0, 65535 do E[i] = 0 end
local function main(n)
  local x, total, gx, gy, g
  x = 1
  for p = 0, 65536 - 1, 1 do
    x = (x * 48271) % 2147483647
    I[p] = x % 256
  end
  total = 0
  for rep = 0, n - 1, 1 do
    for row = 1, 255 - 1, 1 do
      for p = (row * 256) + 1, (((row * 256) + 256) - 1) - 1, 1 do
        gx = ((((I[p - 255] + (2 * I[p + 1])) + I[p + 257]) - I[p - 257]) - (2 * I[p - 1])) - I[p + 255]
        gy = ((((I[p + 255] + (2 * I[p + 256])) + I[p + 257]) - I[p - 257]) - (2 * I[p - 256])) - I[p - 255]
        g = abs(gx) + abs(gy)
        if g > 255 then
          g = 255
        end
        E[p] = g
        total = total + g
      end
    end
    I[(rep * 97) % 65536] = E[257 + rep]
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
