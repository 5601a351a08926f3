import numpy as np

x = np.array([3.0, np.nan, -1.0, np.inf, 3.0, 0.5, -np.inf, np.nan, 2.0, 0.5])
m = np.array([[3, 1, 2], [1, 1, 0], [3, 1, 2], [0, 5, 0]])

# %% sort and argsort
print(np.sort(x), np.argsort(x, kind="stable"), np.sort(x[:0]), np.argsort([2, 0, 1]))
for axis in range(-1, 2):
    print(np.sort(m, axis), m.argsort(axis, kind="stable"))
print(np.sort(m, axis=None), np.argsort(m.T, axis=None, kind="stable"))
x[::-2].sort()
m.sort(axis=0)
print(x, m)

# %% sorting other types
print(np.sort(m > 1), repr(np.sort(x.astype(np.float32))))
print(np.sort(np.array([2**63 + 1, 5, 2**63], np.uint64)))
print(np.sort(np.array([complex(np.nan, 1), 2 + 1j, complex(1, np.nan), 2 - 1j, -1j])))

# %% sorting many lengths
for n in [1, 2, 8, 9, 16, 17, 33, 100, 1000, 4099]:
    keys = np.arange(n) * 7919 % 101 * 1.0
    keys[3::11] = np.nan
    order = np.argsort(keys, kind="stable")
    print((order * np.arange(n)).sum(), np.nansum(np.sort(keys) * np.arange(n)))

# %% lexsort
print(np.lexsort((m[:, 2] * 1.5, m[:, 1])), np.lexsort(m.T))

# %% searchsorted and digitize
s = np.sort(x)
print(np.searchsorted(s, x), s.searchsorted(x, side="right"), repr(np.searchsorted(s, 1)))
print(np.searchsorted([1, 2, 3], m + 0.5), np.searchsorted(s[:0], 1.0))
print(np.searchsorted(x, [0.5, 3], sorter=np.argsort(x)))
for right in [False, True]:
    print(np.digitize(x, [0.5, 2, 3], right), np.digitize(m, [3, 1, 1, 0], right=right))
print(np.digitize(0.7, np.linspace(0, 1, 5)))

# %% bins out of order
print(np.digitize(x, [0, 2, 1]))

# %% nonzero
print(np.nonzero(x > 1), m.nonzero(), np.where(m.T == 1), np.flatnonzero(m), np.argwhere(m > 2))
print(np.nonzero(x), np.argwhere(m > 9).shape, np.nonzero(np.array([0j, 1j])))

# %% unique
print(np.unique(x), np.unique(x, equal_nan=False), np.unique(m > 1), np.unique(x[:0]))
print(np.unique(x, return_counts=True), np.unique(m, True, True, True))
print(np.unique(m, True, True, True, axis=0), np.unique(m, axis=1))
print(np.unique(x[:0], return_inverse=True, return_counts=True))

# %% sets
print(np.isin(m, [1, 5]), np.isin(x, x[:3], invert=True), np.isin(2, m), np.isin(m[0], x[:0]))
print(np.union1d(m, [7, 1]), np.intersect1d(m, x), np.setdiff1d(m, [1, 2]))

# %% bincount
print(np.bincount(m.ravel()), np.bincount(m[0], x[4:7]), np.bincount(m[1], minlength=4))
print(np.bincount(m[0] > 1), np.bincount(m[0].astype(np.uint8), weights=m[1]), np.bincount(m[0, :0]))

# %% bincount of a negative number
print(np.bincount(m[0] - 2))

# %% an axis that is not there
for axis in range(3):
    print(np.sort(m, axis))

# %% partition
print(np.partition(x, 2))  # xvm: refused

# %% argpartition
print(np.argpartition(x, 2))  # xvm: refused

# %% sorting a line that is too long for one instruction
long = np.arange(2**22 + 5000) * 7919 % 1009
print(np.sort(long)[::400001], np.argsort(long, kind="stable")[::400001])

# %% sorting each type, in place and along any axis
grid = (np.arange(600) ** 2 * 37 % 251 - 100).reshape(2, 20, 15)
for kind in (np.bool_, np.int8, np.uint16, np.int32, np.uint64, np.float32, np.complex128):
    typed = grid.astype(kind)
    print(np.sort(typed, 1)[1, ::7, 3], np.argsort(typed, None, kind="stable")[::97])
    typed[:, ::-2].sort(1)
    print(typed[0, ::3, 0])
