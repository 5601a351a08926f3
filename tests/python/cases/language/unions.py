# Variables that hold None or a value, an int or a float, or other things in turn.
import math

import numpy as np

# %% the best so far
def best_of(values):
    best = None
    for x in values:
        if best is None or x < best:
            best = x
    return best
print(best_of([3, 1, 2]), best_of([2.5]), best_of(range(0)))
# %% a search that may fail
def find(items, wanted):
    for k, x in enumerate(items):
        if x == wanted:
            return k
for wanted in range(3):
    k = find([2, 0], wanted)
    print(k, k is None, k == None, k or -1, "missing" if k is None else "found")
# %% the previous array
previous = None
for k in range(4):
    current = np.full(2, k * 1.5)
    if previous is not None:
        print(current - previous)
    previous = current
# %% an optional argument that is filled in
def scale(a, out=None, weights=None):
    if out is None:
        out = np.empty_like(a)
    weights = weights or [1, 1]
    out[:] = a * weights[0]
    return out
a = np.ones(2)
print(scale(a, weights=[3, 4]), np.may_share_memory(scale(a, a), a))
# %% None or a tuple
def roots(a, b, c):
    d = b * b - 4 * a * c
    if d < 0:
        return None
    return (-b - math.sqrt(d)) / (2 * a), (-b + math.sqrt(d)) / (2 * a)
for c in range(-3, 6, 4):
    if r := roots(1, 2, c):
        low, high = r
        print(low, high)
    print(r)
# %% a list of None that is filled in
slots = [None] * 4
for k in (2, 0):
    slots[k] = k * 0.5
print(slots, [x for x in slots if x is not None], slots.count(None))
# %% a dict's get
d = {1: 2.5}
for k in range(3):
    print(d.get(k), d.get(k, 0), (d.get(k) or 1) * 2)
# %% a cache in a global
_table = None
def table():
    global _table
    if _table is None:
        print("made")
        _table = np.arange(3)
    return _table
table()[0] = 9
print(table())
# %% None in arithmetic
x = None
for k in range(3):
    if k == 0:
        x = 1
    print(x + 1)
    x = None
# %% None has no items
def row(k):
    return [1, 2] if k < 2 else None
for k in range(3):
    print(row(k)[0])
# %% an int until it is a float
x = 1
for k in range(5):
    print(x, x // 2, x * 3, -x, x**2, abs(x), x == 1, f"{x}|{x:6}|{x:.1f}", isinstance(x, int))
    x = x + 1 if k != 2 else x / 4
# %% an int that is too large for a float keeps its digits
x = 9007199254740993
for k in range(3):
    print(x, x + 2)
    x = 0.5 if k else x + 2
# %% the least so far starts at infinity
best = float("inf")
for k in [7, 3, 9]:
    best = min(best, k)
print(best, [0] * best)
# %% a clamp gives the bound's type
for x in [-0.5, 0.5, 1.5]:
    print(max(0, min(1, x)))
# %% returns of both types
def sinc(x):
    if x == 0:
        return 1
    return 1 / x
print([sinc(k) for k in range(3)], sum(sinc(k) for k in range(1)), np.array([sinc(k) for k in range(3)]))
# %% an array from ints that might have been floats
def value(k):
    return k if k < 5 else k / 2
print(np.array([value(k) for k in range(3)]))  # xvm: same or refused
# %% a list of ints and floats
a = [0] * 3
a[1] = 2.5
a[2] += 1
print(a, sum(a), max(a), sorted(a), [1, 2.0, True], np.array(a))
# %% a table of distances
inf = float("inf")
d = [[0, 4, inf], [inf, 0, 1], [2, inf, 0]]
for k in range(3):
    for i in range(3):
        for j in range(3):
            d[i][j] = min(d[i][j], d[i][k] + d[k][j])
print(d)
# %% a power's type depends on its exponent
for n in range(-2, 3):
    print(2**n, (-2) ** n, 2.0**n)
# %% a bool until it is an int
count = False
for k in range(3):
    print(count)
    count += k > 0
# %% a real until it is complex
z = 0
for k in range(4):
    print(z, abs(z) > 1)
    z = z * z + (0.5 + 0.5j)
# %% a number until it is an array
total = 0
for k in range(3):
    print(total)
    total += np.arange(2) * k
print(total, sum(np.ones(2) * k for k in range(3)))
# %% an array whose dtype changes in a loop
a = np.arange(3)
for k in range(3):
    print(a, a.dtype)
    a = a / 2
# %% an array whose number of axes depends on the path
for k in range(2):
    a = np.ones(2) if k else np.ones((2, 2))
    print(a.sum(), a.ndim, a.shape)
# %% a float used as an index
k = 0
for _ in range(3):
    print([1, 2, 3][k])
    k = k + 2 / 2
# %% a state of ints that becomes one of floats
x, v = 1, 0
for step in range(100_000):
    x, v = x + v * 0.001, v - x * 0.001
print(x, v)
# %% a tuple whose items change their types
state = (0, 0)
for k in range(3):
    print(state)
    state = (state[1] + 1, state[0] / 2)
# %% a sum of NumPy's floats that starts at zero
total = 0
for x in np.array([0.1, 0.2], dtype=np.float32):
    total += x
print(total, (total,))
# %% a string chosen when it runs
for x in range(-1, 2):
    label = "negative" if x < 0 else "other"
    print(label, label == "other", f"[{label:>10}]")
