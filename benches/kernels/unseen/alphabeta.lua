-- The values of n random game trees, by negamax search with alpha-beta pruning.
local function negamax(position, depth, alpha, beta)
  if depth == 0 then
    return position % 2001 - 1000
  end
  for move = 1, 5 do
    local child = (position * 48271 + move * 104729) % 2147483647 * 16807 % 2147483647
    local score = -negamax(child, depth - 1, -beta, -alpha)
    if score > alpha then
      alpha = score
    end
    if alpha >= beta then
      break
    end
  end
  return alpha
end
local function main(n)
  local total = 0
  for game = 1, n do
    total = total + (1000 + negamax(game, 6, -1001, 1001))
  end
  return total
end
print(string.format("%.0f", main(tonumber((...)))))
