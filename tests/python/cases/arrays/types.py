# Promotion, wrapping and broadcasting in the operators.
import numpy as np

# %% arrays with arrays
for first in (bool, np.int8, np.uint8, np.int64, np.uint64, np.float32, np.complex64):
    a = np.ones(1, dtype=first)
    print((a + a).dtype, (a / a).dtype, (a * np.ones(1, np.int16)).dtype, (a + np.ones(1, np.uint32)).dtype, (a * np.ones(1)).dtype)
# %% arrays with Python's numbers
for dtype in (bool, np.uint8, np.int32, np.float32):
    a = np.ones(1, dtype=dtype)
    print((a + True).dtype, (a + 1).dtype, (2.5 * a).dtype, (a - 1j).dtype, (a + np.int64(1)).dtype)
# %% ints wrap
for dtype in (np.int8, np.uint8, np.int32, np.int64, np.uint64):
    a = np.array([np.iinfo(dtype).max, np.iinfo(dtype).min, 100], dtype=dtype)
    print(a + 1, a - 1, a * a, -a, abs(a), a << 1, a >> 1, ~a, a**3, (a + a) // 2)
# %% division by zero does not raise
a = np.array([5, -5, 0])
print(a // 0, a % 0, a / 0, a * 1.0 // 0, a * 1.0 % 0, a // -2, a % -2)
# %% comparisons with ints that do not fit
a = np.array([0, 255], dtype=np.uint8)
print(a > -1, a == 256, a < 1000, np.array([2**63 - 1], dtype=np.uint64) + np.uint64(1) > np.array([-1]))
# %% bools
a, b = np.array([True, True, False]), np.array([True, False, False])
print(a + b, a * b, a ^ b, ~a, a.sum(), a * 2, 1 - a, a > b, a @ b)
# %% an update keeps the target's type
a, f = np.array([100, 100], dtype=np.int8), np.ones(2, dtype=np.float32)
a += np.array([100, 1000])
f += np.array([1e-9, 0.1])
print(a, f.tolist())
# %% broadcasting with lengths known only when it runs
for rows, columns in [(1, 3), (2, 1), (2, 3), (1, 1)]:
    print(np.arange(rows * columns).reshape(rows, columns) + np.arange(6).reshape(2, 3) * 10)
# %% lists and tuples as operands
a = np.arange(3)
print(a + [1, 2, 3], (0.5, 1, 2) * a, a == [0, 5, 2], [[1], [2]] * a, np.float64(2) * np.array([1, 2]))
# %% single precision is rounded after each operation
a = (np.arange(5000) * 0.1).astype(np.float32)
print(((a * a + a) / 3 - a * 0.1)[::1200].tolist())
# %% an array with no axes
x, flag = np.array(3.0), np.asarray(True)
print(x, [x, flag, np.array(2, np.int8), np.array(0.1 + 1j, np.complex64)], x.shape, x.ndim, x.size)
print(isinstance(x, np.ndarray), np.isscalar(x), repr(x * 2), repr(-x), repr(x[()]), x.tolist())
print(f"{x:.2f} {x} {x!r}", "%d %.1f" % (x, x), float(x), int(x), bool(flag), [5, 6][np.array(1)])
# %% an array with no axes is changed in place
def bump(counter):
    counter += 1
total = np.zeros((), int)
alias, other = np.asarray(total), total.copy()
bump(total)
total[...] *= 5
total[()] += 2
row = np.arange(3.0)
bump(row[1, ...])
bump(row[2:].squeeze())
print(repr(alias), repr(other), row)
# %% an array with no axes stands for its number
import math
def well(x):
    return np.where(np.abs(x) < 1, 0.0, x * x)
values, out, total = [well(x) for x in (0.5, 2, 3.0)], np.zeros(3), 0.0
for k, value in enumerate(values):
    out[k] = value
    total += value
out[:2] += well(2)
out[np.array(2)] = max(well(5), 1)
print(values, out, total, np.array(values), sum(values), math.sqrt(well(3)), out[np.array(0)])
print(np.hstack(values), np.linspace(0, well(2), 3), np.full(2, well(2)), np.float32(well(2)))
