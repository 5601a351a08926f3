# prange gives the result of the plain loop.
import numpy as np
from xvm import prange

N = 2000

# %% bounds of every form
for start, stop, step in [(0, 0, 1), (5, 2, 1), (0, 1, 1), (3, 1500, 7), (1499, -1, -1), (1400, 2, -13)]:
    out = np.zeros(1500, dtype=int)
    for i in prange(start, stop, step):
        out[i] = i + 1
    print(out.sum(), np.count_nonzero(out))
# %% rows
table = np.zeros((N, 5))
for i in prange(N):
    table[i] = np.arange(5) * i
    table[i, 1:] += table[i, :-1]
    table[i][0] = -i
print(table.sum(axis=0))
# %% columns
table = np.ones((6, N))
for j in prange(N):
    for i in range(1, 6):
        table[i, j] = table[i - 1, j] * 2 + j
    table[:, j] -= 1
print(table.sum(axis=1))
# %% the middle axis
cube = np.zeros((3, N, 2), dtype=np.int32)
for j in prange(N):
    cube[:, j, :] = j
    cube[..., j, 0] *= 2
print(cube.sum(axis=1))
# %% a row through a view
table = np.zeros((N, 3))
for i in prange(N):
    row = table[i]
    row[:] = i
    row *= 2
print(table.sum())
# %% through calls
def fill(row, x):
    for k in range(len(row)):
        row[k] = x + k
def put(table, i):
    table[i, 0] = -1
    fill(table[i, 1:], i)
table = np.zeros((N, 4))
for i in prange(N):
    put(table, i)
print(table.sum(axis=0))
# %% a global array through a call
out = np.zeros(N)
def put(i):
    out[i] = i / 4
for i in prange(N):
    put(i)
print(out.sum())
# %% an object's array through a method
class Field:
    def __init__(self):
        self.values, self.scale = np.zeros(N), 0.5
    def set(self, i):
        self.values[i] = i * self.scale
    def fill(self):
        for i in prange(N):
            self.set(i)
f = Field()
f.fill()
print(f.values.sum())
# %% shifted, reversed and strided elements
a, b, c = np.zeros(N + 1), np.zeros(N), np.zeros(2 * N)
for i in prange(N):
    a[i + 1] = i
    b[N - 1 - i] = i
    c[2 * i] = i
    c[2 * i + 1] = -i / 2
print(a[-2:], b[:2], c[-4:])
# %% blocks
out, width = np.zeros(N * 4), 4
for i in prange(N):
    out[i * width : (i + 1) * width] = i
print(out.sum(), out[-5:])
# %% a flat table
out, width = np.zeros(N * 3), 3
for i in prange(N):
    for j in range(width):
        out[i * width + j] = i - j
print(out.sum())
# %% every type of element
for dtype in (bool, np.int8, np.uint16, np.float32, np.complex128):
    out = np.zeros(N, dtype=dtype)
    for i in prange(N):
        out[i] = i % 3
    print(out[-4:], out.sum())
# %% elements that are not written keep their values
out = np.full(N, 7)
for i in prange(N):
    if i % 3:
        continue
    out[i] = 0
print(out.sum())
# %% a strided target
whole = np.ones((N, 2))
column = whole[::-1, 1]
for i in prange(N):
    column[i] = i
print(whole[:2], whole.sum())
# %% a stencil into another array
u, v = np.arange(60.0 * 50).reshape(60, 50) % 7, np.zeros((60, 50))
for _ in range(4):
    for i in prange(1, 59):
        for j in range(1, 49):
            v[i, j] = (u[i - 1, j] + u[i + 1, j] + u[i, j - 1] + u[i, j + 1]) / 4
    u, v = v, u
print(u.sum())
# %% loops in loops
table, total = np.zeros((40, 50)), 0
for i in prange(40):
    for j in prange(50):
        table[i, j] = i * j
        total += i ^ j
print(table.sum(), total)
# %% a loop in a function that a loop calls
def triangle(n):
    total = 0
    for k in prange(n):
        total += k
    return total
out = np.zeros(50, dtype=int)
for i in prange(50):
    out[i] = triangle(i * 10)
print(out.sum())
# %% containers that are read, and ones of the iteration's own
weights, names, parts = [0.5, 1.5], {0: 3, 1: 4}, [np.ones(2), np.ones(3)]
out = np.zeros(N)
for i in prange(N):
    own = [weights[i % 2]] * names[i % 2]
    own.append(parts[i % 2].sum())
    out[i] = sum(own) + len({k % 3: k for k in range(i % 5)})
print(out.sum(), parts)
# %% items of a list
out = [0.0] * N
for i in prange(N):
    out[i] = i / 2  # xvm: same or refused
print(sum(out))
# %% a closure in the body
def run(scale):
    out = np.zeros(N)
    for i in prange(N):
        out[i] = sum(map(lambda k: k * scale + i, range(3)))
    return out.sum()
print(run(2), run(0.5))
# %% reductions
count, total, product, low, high, ors, ands, xors = 0, 0.0, 1, N, -1, 0, -1, 0
for i in prange(N):
    x = i * 37 % 1001
    count += x > 500
    total += x / 8
    product *= 2 if i % 100 == 0 else 1
    low, high = min(low, x + 3), max(x, high)
    ors |= x
    ands &= x | 64
    xors ^= x
print(count, total, product, low, high, ors, ands, xors)
# %% reductions in other spellings
a, b, c, found = 0, 0, 100, False
for i in prange(N):
    a = a + i
    b = i + b
    c -= i
    found |= i == 77
print(a, b, c, found)
# %% a reduction that starts as an int
for n in [0, N]:
    total = 0
    for i in prange(n):
        total += i / 4
    print(total)
# %% reductions of other types
z, single, narrow = 0j, np.float32(0), np.int32(0)
for i in prange(N):
    z += complex(i, -1)
    single += np.float32(i % 4)
    narrow += np.int32(i)
print((z, single, narrow))
# %% a reduction that overflows
total = 0
for i in prange(N):  # xvm: raises OverflowError
    total += 2**53
print(total)
# %% a reduction whose parts overflow though it does not
total = -(2**62) - 2**62
for i in prange(N):
    total += 2**62 if i < 3 else 0
print(total)
# %% the least of floats with NaN
values = np.arange(N) % 17 + 1.0
values[::250] = np.nan
low, high = 100.0, -1.0
for i in prange(N):
    low = min(low, values[i])
    high = max(high, values[i])
print(low, high)
# %% a NaN would make `max` forget the earlier parts
values = np.arange(N) % 17 + 1.0
values[::250] = np.nan
high = -1.0
for i in prange(N):
    high = max(values[i], high)  # xvm: raises ValueError
print(high)
# %% reductions into elements
counts, peaks, grid = np.ones(7, dtype=int), np.zeros(7), np.zeros((3, 4))
for i in prange(N):
    counts[i * i % 7] += 1
    peaks[i % 7] = max(peaks[i % 7], i * 31 % 101)
    grid[i % 3, i % 4] += 0.25
print(counts, peaks, grid)
# %% a reduction of a whole array
total = np.zeros(3)
same = total
for i in prange(N):
    total += np.arange(3) * i
print(same)
# %% forces on pairs
force = np.zeros(200)
for i in prange(200):
    for j in range(i):
        force[i] += (i - j) / 4
        force[j] -= (i - j) / 4
print(force[::50])
# %% a reduction through a call
def deposit(grid, x):
    grid[x % 5] += 1
grid = np.zeros(5)
for i in prange(N):
    deposit(grid, i * i)
print(grid)
# %% lines come in order
for i in prange(N):
    if i % 400 == 0:
        print(i, end=" ")
        print(np.arange(2) + i)
print("after")
# %% the lines before the first error are printed
for i in prange(N):
    if i % 300 == 0:
        print(i)
    assert i < 1000
# %% a store out of range
out = np.zeros(N - 1)
for i in prange(N):
    out[i] = 1
# %% an iteration seeds its own generator
out = np.zeros(50)
for i in prange(50):
    rng = np.random.default_rng(i)
    out[i] = rng.random() + rng.integers(10)
print(out[::10].tolist())
# %% an iteration seeds the global generator
out = np.zeros(50)
for i in prange(50):
    np.random.seed(i)
    out[i] = np.random.rand()
print(out[::10].tolist(), np.random.rand())
# %% iterations that draw from an outer generator get different numbers
rng, out, again = np.random.default_rng(1), np.zeros(N), np.zeros(N)
for i in prange(N):
    out[i] = rng.random()
for i in prange(N):
    again[i] = rng.random()
print(len(np.unique(np.concatenate((out, again)))), abs(out.mean() - 0.5) < 0.05)
# %% placement changes no value
total = 0
for i in prange(N, requires="true", rank="1"):
    total += i
print(total)
# %% one loop in two copies of a function that differ only in their dicts
import numpy as np
from xvm import prange
def main():
    pair = (lambda: (1.0, 2.0))()
    def marked(table):
        out = np.ones((1, 4))
        for i in prange(4):
            if pair[0] != pair[0] > i:
                out[:, i] = 0.5
        return out[0]
    first = marked({255: 2.5, 0: 7.0})
    print(first, marked({k: first[k] for k in range(4)}))
main()
