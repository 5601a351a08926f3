-- The magnitude spectrum of n samples by the direct discrete Fourier transform.
local floor = math.floor
local sqrt = math.sqrt
local X = {} for i = 0, 29999 do X[i] = 0 end
local COSINE = {} for i = 0, 29999 do COSINE[i] = 0 end
local SINE = {} for i = 0, 29999 do SINE[i] = 0 end
local function main(n)
  local angle = 6.283185307179586 / n
  local c = 0.0
  local s = 0.0
  local term = 1.0
  for k = 0, 29, 2 do
    c = c + term
    term = term * angle / (k + 1)
    s = s + term
    term = -term * angle / (k + 2)
  end
  COSINE[0] = 1.0
  for i = 1, n - 1 do
    COSINE[i] = COSINE[i - 1] * c - SINE[i - 1] * s
    SINE[i] = SINE[i - 1] * c + COSINE[i - 1] * s
  end
  for i = 0, n - 1 do
    X[i] = i % 37 / 37.0 - i % 11 / 11.0
  end
  local total = 0.0
  for k = 0, n - 1 do
    local re = 0.0
    local im = 0.0
    for i = 0, n - 1 do
      local phase = k * i % n
      re = re + X[i] * COSINE[phase]
      im = im - X[i] * SINE[phase]
    end
    total = total + sqrt(re * re + im * im)
  end
  return floor(total * 10000.0)
end
print(string.format("%.0f", main(tonumber((...)))))
