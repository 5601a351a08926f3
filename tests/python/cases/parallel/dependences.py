# Loops whose iterations depend on each other are refused, or run in order.
import numpy as np
from xvm import prange

N = 5000
a = np.arange(N) % 10 * 1.0

# %% a value carried to the next iteration
previous = 0
for i in prange(N):
    a[i] = previous; previous = i  # xvm: same or refused
print(a.sum())
# %% a read of the next element
for i in prange(N - 1):
    a[i] = a[i + 1] * 2  # xvm: same or refused
print(a.sum())
# %% a read of the mirrored element
for i in prange(N):
    a[i] = a[N - 1 - i] + 1  # xvm: same or refused
print(a.sum())
# %% a read of one element that an iteration writes
for i in prange(N):
    a[i] = a[5] + 1  # xvm: same or refused
print(a.sum())
# %% a read of the whole array
for i in prange(N):
    a[i] = a.max() + 1  # xvm: same or refused
print(a[-1])
# %% a read through a view made before
shifted = a[1:]
for i in prange(N - 1):
    shifted[i] = a[i] + 2
print(a.sum())
# %% a read through a list
held = [a]
for i in prange(1, N):
    a[i] = held[0][i - 1] + 2  # xvm: same or refused
print(a.sum())
# %% a read through a global in a call
def before(i):
    return a[i - 1]
def run(out):
    for i in prange(1, N):
        out[i] = before(i) + 2
run(a)
print(a.sum())
# %% rows and columns of one array
m = a[:2500].reshape(50, 50)
for i in prange(50):
    m[i, :] = m[:, i] + 1  # xvm: same or refused
print(m.sum())
# %% rows of an array and of its transpose
def run(out, source):
    for i in prange(50):
        out[i] = source[i] + 1
m = a[:2500].reshape(50, 50)
run(m, m.T)
print(m.sum())
# %% two targets that overlap
def run(x, y):
    for i in prange(N - 1):
        x[i] = 1
        y[i] = 2
run(a[:-1], a[1:])
print(a.sum())
# %% every iteration writes one element
for i in prange(N):
    a[0] = i  # xvm: same or refused
print(a[0])
# %% pairs of iterations write one element
for i in prange(N):
    a[i // 2] = i  # xvm: same or refused
print(a.sum())
# %% neighbours are both written
for i in prange(N - 1):
    a[i] = 1; a[i + 1] = 2  # xvm: same or refused
print(a.sum())
# %% a scatter with repeats
where = np.arange(N) * 7 % 100
for i in prange(N):
    a[where[i]] = i  # xvm: same or refused
print(a.sum())
# %% negative indexes meet positive ones
for i in prange(-N, N):
    a[i] = a[i] * 2 + i
print(a.sum())
# %% an offset that makes indexes negative
for i in prange(2 * N):
    a[i - N] = a[i - N] * 2 + i
print(a.sum())
# %% a stride that is zero when it runs
stride = [0][0]
for i in prange(N):
    a[i * stride] = a[i * stride] / 2 + i  # xvm: same or refused
print(a[0])
# %% blocks that overlap
for i in prange(N // 2 - 1):
    a[2 * i : 2 * i + 3] = i  # xvm: same or refused
print(a.sum())
# %% rows of a flat table that are too long
for i in prange(N // 4 - 1):
    for j in range(5):
        a[4 * i + j] = i  # xvm: same or refused
print(a.sum())
# %% the index is changed in the body
for i in prange(N):
    i = i % 10; a[i] = a[i] / 2 + 1  # xvm: same or refused
print(a[:10])
# %% a reduction that is read
total = 0
for i in prange(N):
    total += i; a[i] = total  # xvm: same or refused
print(a.sum())
# %% a reduction that is tested
count = 0
for i in prange(N):
    if count < 10: count += 1  # xvm: same or refused
print(count)
# %% a reduction that uses itself
total = 1
for i in prange(N):
    total += total % 7 + i  # xvm: same or refused
print(total)
# %% a variable with two operators
x = 1
for i in prange(N):
    x += i; x ^= 5  # xvm: same or refused
print(x)
# %% a subtraction from the other side
x = 1
for i in prange(N):
    x = i - x  # xvm: same or refused
print(x)
# %% a histogram that is read
counts = np.zeros(4, dtype=int)
for i in prange(N):
    counts[i % 4] += 1; a[i] = counts[0]  # xvm: same or refused
print(a.sum())
# %% a histogram that is an argument twice
def run(counts, seen):
    for i in prange(N):
        counts[i % 4] += seen[0] % 3 + 1
run(a, a)
print(a[:4])
# %% fractions added into ints
counts = np.zeros(2, dtype=int) - 100
for i in prange(N):
    counts[i % 2] += 0.5  # xvm: same or refused
print(counts)
# %% the place of the best
best, place = -1.0, 0
for i in prange(N):
    if a[i] > best: best, place = a[i], i  # xvm: same or refused
print(best, place)
# %% a variable that is read after the loop
last = -1
for i in prange(N):
    if i % 7 == 0: last = i  # xvm: same or refused
print(last)
# %% the index is read after the loop
for i in prange(N): a[i] = 0  # xvm: same or refused
print(i)
# %% a scratch array made outside
scratch = np.zeros(3)
for i in prange(N):
    scratch[:] = i; a[i] = scratch.sum()  # xvm: same or refused
print(a.sum(), scratch)
# %% a list that is appended to
found = []
for i in prange(N):
    if i % 1000 == 0: found.append(i)  # xvm: same or refused
print(found)
# %% a dict that is filled
table = {}
for i in prange(N):
    table[i % 3] = i  # xvm: same or refused
print(table)
# %% rows that are one list
rows = [[0]] * N
for i in prange(N):
    rows[i][0] = rows[i][0] // 2 + i  # xvm: same or refused
print(rows[0])
# %% a field that is changed
class Tally:
    def __init__(self):
        self.n = 0
t = Tally()
for i in prange(N):
    t.n = t.n // 2 + i  # xvm: same or refused
print(t.n)
# %% a global that a call changes
calls = 0
def f():
    global calls
    calls += 1  # xvm: same or refused
for i in prange(N):
    f()
print(calls)
# %% break
for i in prange(N):
    if i == 3000: break  # xvm: same or refused
    a[i] = -1
print(a.sum())
# %% return
def first():
    for i in prange(N):
        if a[i] == 9: return i  # xvm: same or refused
    return -1
print(first())
