-- Naive recursive Fibonacci.
local function fib(n)
  if n < 2 then
    return n
  end
  return fib(n - 1) + fib(n - 2)
end
local function main(n)
  return fib(n)
end
print(string.format("%.0f", main(tonumber((...)))))
