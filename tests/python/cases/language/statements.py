# Every kind of statement.
def noted(x):
    print("evaluated", x)
    return x


# %% assignment in all forms
a = b = 3
c, d = 1.5, a
[e, f] = (b, c)
(g, h), k = (1, 2.0), True
n: int = 7
m: float
m = 2
print(a, b, c, d, e, f, g, h, k, n, m)
# %% starred targets
first, *rest = (1, 2, 3, 4)
*front, last = [1.5, 2.5, 3.5]
a, *middle, z = range(5)
print(first, rest, front, last, a, middle, z)
# %% unpacking a list and a range
a, b, c = [k * k for k in range(3)]
x, y = range(2)
p, q = (k + 0.5 for k in (1, 2))
print(a, b, c, x, y, p, q)
# %% a swap of items evaluates its targets from the left
a = [1, 2, 0]
i = 0
i, a[i] = 2, 9
a[0], a[a[0]] = a[a[0]], a[0]
print(i, a)
# %% the value is evaluated before the target
a = [0, 0, 0]
a[noted(1)] = noted(2)
a[noted(0)] += noted(5)
print(a)
# %% every augmented operator
n = 1000
n += 7
n -= 2
n *= 3
n //= 4
n %= 101
n **= 2
n <<= 3
n >>= 1
n &= 0xFFF
n |= 0b101
n ^= 0o17
print(n)
n /= 8
print(n)
# %% a variable changes its type
x = 1
x = x / 2
print(x)
x = [x, x]
x = (len(x), x)
print(x)
# %% elif chains
for n in range(-1, 5):
    if n < 0:
        print("negative")
    elif n == 0:
        pass
    elif n % 2:
        print("odd")
    else:
        print("even")
# %% while with else
for limit in (3, 30):
    n = 0
    while n < limit:
        n += 1
        if n == 10:
            break
    else:
        print("ran out")
    print(n)
# %% break in the else of an inner loop leaves the outer one
for i in range(5):
    for j in range(i):
        if j == 7:
            break
    else:
        if i == 3:
            break
        continue
    print("never")
print(i, j)
# %% continue in a loop over a tuple
for x in (1, 2.5, True, 4):
    if x == 2.5:
        continue
    if x == 4:
        break
    print(x)
print(x)
# %% while True
n, steps = 27, 0
while True:
    if n == 1:
        break
    n = 3 * n + 1 if n & 1 else n >> 1
    steps += 1
print(steps)
# %% the bounds of a range are evaluated once
n = 3
for i in range(n):
    n += 1
    i += 100
print(n, i)
# %% an empty loop leaves its variable alone
i = -1
for i in range(noted(0)):
    pass
print(i)
# %% ranges with steps known only when it runs
for step in [3, -3, 100, -100]:
    print(list(range(2, 11, step)), list(range(11, 2, step)), len(range(-7, 7, step)))
r = range(10, 50, 7)
print(r, r[2], r[-1], 24 in r, 25 in r, list(reversed(r)))
# %% ranges at the ends of the ints
top = 9223372036854775807
print([k for k in range(top - 2, top)])
print([k for k in range(-top + 1, -top - 1, -1)])
# %% a list that grows while it is read
queue = [1]
for n in queue:
    if n < 20:
        queue.append(2 * n)
        queue.append(2 * n + 11)
print(queue)
# %% a list that shrinks while it is read
items = [1, 2, 3, 4, 5, 6]
for n in items:
    items.remove(n)
print(items)
# %% rebinding a list does not change the loop over it
items = [1, 2, 3]
for n in items:
    items = [n]
    print(items)
# %% a loop's target may be an item
a = [0, 0]
for a[1] in range(3):
    a[0] += a[1]
print(a)
# %% return from nested loops
def find(rows, wanted):
    for i, row in enumerate(rows):
        for j, x in enumerate(row):
            if x == wanted:
                return i, j
    return -1, -1
print(find([[1, 2], [3, 4]], 3), find([[1]], 9))
# %% and, or and chains evaluate no more than they need
print(noted(0) and noted(1), noted(2) or noted(3))
print(noted(1) < noted(2) < noted(0) < noted(9))
print(noted(4) if noted(0) else noted(5))
# %% truth
for items in ([], [0]):
    print(bool(items), not items, 1 if items else 2)
print(bool(0.0), bool(-0.0), bool(float("nan")), bool(0j), bool(()), bool((0,)), bool(None), bool(range(0)))
# %% assignment expressions
data = [3, 8, 1, 9]
if (n := len(data)) > 3:
    print(n)
print([y for x in data if (y := x * 2) > 5], y)
# %% an operand keeps its value when the variable is assigned later
x = 1
print(x + (x := 10) + x, (x, x := 3, x))
# %% del
a = [1, 2, 3, 4, 5]
d = {1: 2, 3: 4}
t = 5
del a[0], d[1], t
del a[-2:]
print(a, d)
# %% assertions that hold
assert noted(1), noted(2)
assert [0] and 2 > 1, "unused"
print("held")
# %% docstrings and other lone expressions
def f():
    """Does nothing."""
    ...
"text"
1 + 1
print(f())
# %% the main guard
if __name__ == "__main__":
    print("run", __name__)
else:
    print("imported")
# %% imports in all forms
import math as m, cmath
import numpy.linalg
import numpy.linalg as la
from math import pi as PI, sqrt
from numpy import array, linalg
def inner():
    from math import floor
    return floor(PI)
print(m.e, sqrt(4), inner(), la.norm(array([3.0, 4.0])), linalg.norm([1.0]), numpy.linalg.norm([2.0]), cmath.sqrt(-4))
# %% a star import
from math import *
print(floor(pi), sqrt(2), tau, pow(2, 3))
# %% names of built-in functions may be reused
sum = 0
for max in range(4):
    sum += max
def f(len, abs=2):
    return len * abs
print(sum, max, f(3), min(sum, max))
# %% literals
print(1_000_000, 0xFF, 0o7, 0b11, 1e3, 1.0e-3, 0.5j, 5.0, -9223372036854775807 - 1, "a" "b")
# %% names outside ASCII
α, Δt = 0.5, 2
print(f"α = {α * Δt} µm")
# %% match
def kind(n):
    match n:  # xvm: same or refused
        case 0:
            return 10
        case _:
            return 20
print(kind(0), kind(1))
