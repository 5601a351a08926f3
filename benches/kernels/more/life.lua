-- n generations of Conway's Life on a 128 x 128 board.
local floor = math.floor
local NOW = {} for i = 0, 16899 do NOW[i] = 0 end
local NEXT = {} for i = 0, 16899 do NEXT[i] = 0 end
local function main(n)
  local x, total, near, alive
  x = 11
  for i = 1, 129 - 1, 1 do
    for j = 1, 129 - 1, 1 do
      x = (x * 48271) % 2147483647
      NOW[(i * 130) + j] = floor((x % 3) / 2)
    end
  end
  total = 0
  for _ = 0, n - 1, 1 do
    for i = 1, 129 - 1, 1 do
      for k = (i * 130) + 1, ((i * 130) + 129) - 1, 1 do
        near = ((NOW[k - 131] + NOW[k - 130]) + NOW[k - 129]) + NOW[k - 1]
        near = (((near + NOW[k + 1]) + NOW[k + 129]) + NOW[k + 130]) + NOW[k + 131]
        alive = 0
        if near == 3 then
          alive = 1
        end
        if near == 2 then
          alive = NOW[k]
        end
        NEXT[k] = alive
        total = total + alive
      end
    end
    for k = 0, 16900 - 1, 1 do
      NOW[k] = NEXT[k]
    end
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
