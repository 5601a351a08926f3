-- n steps of the Gray-Scott reaction and diffusion model on a square grid.
local floor = math.floor
local W = 80
local U = {} for i = 0, 6399 do U[i] = 0 end
local V = {} for i = 0, 6399 do V[i] = 0 end
local DU = {} for i = 0, 6399 do DU[i] = 0 end
local DV = {} for i = 0, 6399 do DV[i] = 0 end
local function main(n)
  local feed = 0.035
  local kill = 0.06
  for i = 0, W - 1 do
    for j = 0, W - 1 do
      U[i * W + j] = 1.0
      if i % 20 > 11 and j % 26 > 15 and i < W - 1 then
        U[i * W + j] = 0.5
        V[i * W + j] = 0.25
      end
    end
  end
  for _ = 0, n - 1 do
    for i = 1, W - 1 - 1 do
      for j = 1, W - 1 - 1 do
        local c = i * W + j
        local lapu = U[c - 1] + U[c + 1] + U[c - W] + U[c + W] - 4.0 * U[c]
        local lapv = V[c - 1] + V[c + 1] + V[c - W] + V[c + W] - 4.0 * V[c]
        local reaction = U[c] * V[c] * V[c]
        DU[c] = 0.16 * lapu - reaction + feed * (1.0 - U[c])
        DV[c] = 0.08 * lapv + reaction - (feed + kill) * V[c]
      end
    end
    for c = 0, W * W - 1 do
      U[c] = U[c] + DU[c]
      V[c] = V[c] + DV[c]
    end
  end
  local total = 0.0
  for c = 0, W * W - 1 do
    total = total + V[c]
  end
  return floor(total * 1000000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
