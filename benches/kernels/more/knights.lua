-- Counts the open knight's tours of a 5 x 5 board from its first n squares.
local floor = math.floor
local BOARD = {} for i = 0, 80 do BOARD[i] = 0 end
local STEP = {} for i = 0, 7 do STEP[i] = 0 end
local function tour(square, left)
  local count, to
  if left == 0 then
    return 1
  end
  BOARD[square] = 1
  count = 0
  for m = 0, 8 - 1, 1 do
    to = square + STEP[m]
    if BOARD[to] == 0 then
      count = count + tour(to, left - 1)
    end
  end
  BOARD[square] = 0
  return count
end
local function main(n)
  local count
  STEP[0] = 7
  STEP[1] = 11
  STEP[2] = 17
  STEP[3] = 19
  for m = 0, 4 - 1, 1 do
    STEP[m + 4] = 0 - STEP[m]
  end
  for i = 0, 81 - 1, 1 do
    BOARD[i] = 1
  end
  for i = 0, 25 - 1, 1 do
    BOARD[(((floor(i / 5) + 2) * 9) + (i % 5)) + 2] = 0
  end
  count = tour(20, 5)
  for i = 0, n - 1, 1 do
    count = count + tour((((floor(i / 5) + 2) * 9) + (i % 5)) + 2, 24)
  end
  return count
end
print(string.format("%.0f", main(tonumber((...)))))
