# Arrays that share memory, and the time at which an expression is computed.
import numpy as np

a = np.arange(6.0)
m = np.arange(9).reshape(3, 3)


def spoil(x):
    x[0] = 100
    return 1


# %% a result does not follow its operands
b = a + 1
pair, items = (a * 2, a - 1), [a * 3]
a[:] = 0
print(b, pair, items)
# %% an operand is computed before a later call changes its array
print(a * 2 + spoil(a))
# %% a plain operand is read after a later call changes it
print(a + spoil(a))
# %% an argument is computed before a later one changes its array
print(np.maximum(a * 2, spoil(a)))
a[0] = 0
print(np.where(a < 1, a + 1, spoil(a)))
# %% an item of a tuple is computed before a later one changes its array
print((a * 2, spoil(a)), a[1:] + 1, spoil(a[1:]))
# %% a value is computed before its index changes its array
out = np.zeros((2, 6))
out[spoil(a)] = a * 2
print(out)
# %% a returned expression is computed in its function
def doubled():
    return a * 2
print(doubled() + spoil(a))
# %% an argument is computed before the function runs
def f(x):
    a[:] = -1
    return x
print(f(a + 1))
# %% an expression in a loop's header is computed once
for x in a * 2:
    a[:] = 0
    print(x)
# %% a simultaneous update
x, y = a[:3], a[3:]
x[:], y[:] = x + y, x - y
print(a)
# %% a swap of rows through views copies one over the other
m[0], m[1] = m[1], m[0]
print(m)
m[[0, 2]] = m[[2, 0]]
print(m)
# %% an element is a copy
x = a[1]
a[1] = 9
a[0], a[2] = a[2], a[0]
print(x, a)
# %% a chained assignment shares one array
x = y = a * 2
x[0] = 5
print(y, np.may_share_memory(x, y))
# %% updates in place reach the caller, and assignments do not
def both(x, y):
    x += 1
    y = y + 1
b = np.zeros(2)
both(a, b)
print(a, b)
# %% one array as two arguments
def smooth(out, source):
    for k in range(1, len(out)):
        out[k] = source[k - 1] + source[k]
for n in (5, 100_000):
    b = np.ones(n)
    smooth(b, b)
    smooth(b[1:], b[:-1])
    print(b[-3:])
# %% a stencil reads the old values
for n in (7, 5000):
    u = np.arange(n) ** 2 % 13 * 1.0
    u[1:-1] = (u[:-2] + u[2:]) / 2
    u[1:-1] += u[:-2] - u[2:]
    print(u[:7], u.sum())
# %% overlaps in two dimensions
m[1:, :] = m[:-1, :] + 1
m[:, :-1] -= m[:, 1:]
m[:] = m.T
m[0] = m[:, 2]
m[::-1] *= m
print(m)
# %% an update by the array's own row or element
m -= m[1]
m *= m[:, :1]
a /= a[2]
a -= a.mean()
a[:] = a[1:2] + a
print(m, a)
# %% out overlaps an input
np.add(a[:-1], a[1:], out=a[1:])
np.multiply(a[::-1], 2, a)
print(a, np.may_share_memory(np.negative(a, out=a), a))
# %% a product into its own operand
m[:] = m @ m
m @= m.T
m[0] = m @ m[0]
print(m)
# %% a permutation in place
k = np.array([2, 0, 1, 5, 3, 4])
a[:] = a[k]
print(a)
a[k] = a
k[k] = np.arange(6)
print(a, k)
# %% a mask that is its own target
flags = np.array([True, False, True])
flags[flags] = False
a[a > a[1]] = a[0]
print(flags, a)
# %% which functions give views
for b in (a.reshape(2, 3)[0], a.ravel(), np.asarray(a), a.T, np.flip(a), a[...], a.real, np.ascontiguousarray(a), np.squeeze(a)):
    b[0] += 1
for b in (a.flatten(), a.copy(), np.array(a), a.astype(float), +a, a * 1, np.roll(a, 0), np.asarray(a, dtype=np.float32), np.sort(a)):
    b[1] += 1
print(a)
# %% reshape copies only when it must
for b in (m[:2].reshape(-1), m[:, :2].reshape(-1), m[:, 0].reshape(3, 1)[:, 0], m.T.ravel(), m[:, 1].ravel(), m[::-1, ::-1].reshape(9)):
    b[0] += 100
print(m)
# %% a result has the layout of its operands
b = m.T * 2
b.ravel()[1] = -1
c = np.zeros_like(m.T)
c.reshape(-1)[1] = -1
print(b, c)
# %% the parts of a complex array are views
z = a + 1j
z.real[0] = 7
z.imag *= 2
print(z)
# %% a broadcast view cannot be written
b = np.broadcast_to(a, (2, 6))
b[0, 0] = 1  # xvm: same or refused
# %% a view outlives its array's name
def tail(n):
    return np.arange(n)[-2:]
kept = [tail(n) for n in range(3, 6)]
junk = [np.full(n, -1) for n in range(3, 6)]
print(kept, len(junk))
# %% two buffers change places
old, new = a, np.zeros(6)
for _ in range(5):
    new[:] = np.roll(old, 1) + old
    old, new = new, old
print(old, new, a)
# %% a history holds copies or one array
copies, same = [], []
for _ in range(3):
    a += 1
    copies.append(a.copy())
    same.append(a)
print(np.array(copies)[:, 0], np.array(same)[:, 0])
# %% an array's memory is not reused while another name has it
history = []
x = a
for _ in range(3):
    history.append(x[:2])
    x = x + 1
print(history, a)
# %% memory is freed on every way out
def work(k):
    big = np.zeros(2_000_000)
    for j in range(3):
        other = [np.zeros(2_000_000)]
        if j == k % 4:
            return other[0][:1], big
        if k % 2:
            continue
    return big[:1], big
total = 0
for k in range(600):
    total += work(k)[0].size
print(total)
# %% a vector that overlaps its target with another step
import numpy as np
for target, source in [(np.s_[::2], np.s_[:6]), (np.s_[1::2], np.s_[3:9]), (np.s_[4:10], np.s_[::2]), (np.s_[9:3:-1], np.s_[::-2]), (np.s_[::-2], np.s_[:6])]:
    a = np.arange(12)
    a[target] = a[source]
    print(a)
grid = np.arange(16.0).reshape(4, 4) * 1j
grid[1:, 2] = grid[2, :3]
print(grid.imag)
