"""NumPy's reductions and running totals."""

import numpy as np

CUBE = (np.arange(120.0).reshape(2, 3, 20) * 7 % 11 - 4) / 4
GRID = np.array([[3, -1, 100], [100, 0, -128]], dtype=np.int8)
GAPS = np.array([[1.0, np.nan, 3.0], [np.nan, np.nan, -np.inf], [2.0, np.nan, 0.5]])
POINTS = np.array([1 + 2j, -3j, 1 + 5j, 0.5])
EMPTY = np.zeros((0, 3))


def show(a):
    print(a.dtype, a.shape, a)


# %% axes
for axis in (None, 0, -1, (0, 2), (1, 0)):
    show(np.sum(CUBE, axis))
    show(CUBE.max(axis, keepdims=True))
    show(np.any(CUBE > 1.25, axis=axis))
show(CUBE.T[::-2].min(axis=1))
show(GRID.sum(axis=()))
show(np.sum(CUBE * CUBE[0] + 1, keepdims=True))

# %% an axis that is known only when the program runs
for axis in range(-1, 3):
    print(CUBE.sum(axis), CUBE.argmin(axis), CUBE.cumsum(axis)[1, 2], CUBE.var(axis).round(9))

# %% types
for a in (GRID, GRID > 0, GRID.astype(np.uint64), GRID.astype(np.float32), POINTS):
    print(repr(a.sum()), repr(a.prod()), repr(a.max()), repr(a.min()), repr(a.mean()))
    print(a.argmax(), a.argmin(), a.all(), np.count_nonzero(a), a.std().dtype, f"{a.std():.5g}")
    show(a.cumsum())
print(repr(GRID.sum(dtype=np.int8)), repr(CUBE.sum(dtype=int)), repr(GRID.mean(dtype=np.float32)))

# %% scalars and lists
print(np.sum(3), np.max(2.5), np.mean([1, 2]), np.prod((2, 3)), np.argmax([k % 3 for k in range(5)]))
print(np.all(True), np.cumsum(3), np.std([1.0, 3.0]), np.sum([CUBE[0, 0], CUBE[1, 1]], axis=0))

# %% accuracy
tenths = np.full(3_000_001, 0.1)
print(f"{tenths.sum():.8f} {tenths.astype(np.float32).mean():.6f} {(tenths * 1j).sum():.8f}")
print(f"{tenths[1:].reshape(-1, 3).sum():.8f} {tenths[:, None].sum(axis=0)[0]:.8f}")
print(f"{(1e9 + np.arange(1000.0)).var():.6f}")
tenths[77] = np.inf
print(tenths.sum(), tenths[1:].reshape(3, -1).sum(), (tenths - tenths[::-1]).sum())

# %% empty arrays
print(EMPTY.sum(), EMPTY.prod(0), EMPTY.mean(), EMPTY.var(0), EMPTY.max(1), EMPTY.argmax(1))
print(EMPTY.any(), EMPTY.all(0), EMPTY.cumsum(), EMPTY.cumprod(0).shape, EMPTY.min(initial=4))

# %% NaN
for f in (np.sum, np.max, np.argmin, np.nansum, np.nanprod, np.nanmax, np.nanmin, np.nanmean):
    print(f(GAPS), f(GAPS, axis=0))
print(np.nanvar(GAPS, 0), np.nanstd(GAPS, 1, ddof=1), np.nanvar(GAPS[0], ddof=2), np.nanmean(GRID))
print(np.nanargmax(GAPS), np.nanargmin(GAPS[::2], 1), np.nancumsum(GAPS), np.nancumprod(GAPS, 0))

# %% spread
print(GRID.var(0), GRID.std(1, ddof=1, keepdims=True), np.var([1.0, 2.0], ddof=3), np.ptp(GRID, 1))
print(np.ptp(CUBE), np.std(CUBE, axis=(0, 2)), np.var(POINTS), np.amax(GRID), np.amin(GRID, 0))

# %% weighted means
print(np.average(GRID), np.average(GRID, 1, [1, 2, 1]), np.average(GRID, weights=GRID > 0))
print(np.average(GRID, 0, [3.0, 1.0], returned=True), np.average(GRID, returned=True))
print(np.average(GRID, 1, np.ones((2, 3)), keepdims=True), np.average([1, 2], 0, [1, 3]))

# %% where, initial and out
print(CUBE.sum(where=CUBE > 0, initial=5), GRID.max(1, initial=50), GRID.prod(0, where=GRID != 0))
print(GRID.mean(1, where=GRID > 0), GRID.var(where=GRID > 0).round(9), GRID.all(where=GRID > 0))
print(GRID.min(where=GRID > 0, initial=127), np.count_nonzero(GRID, axis=0, keepdims=True))
out = np.zeros(3)
np.sum(GAPS[::2], axis=0, out=out)
np.cumsum(out, out=out)
print(out)

# %% running totals
print(GRID.cumsum(0), GRID.cumsum(1, np.int8), GRID.cumprod(), np.cumsum([-0.0, -0.0]))
print(float(np.full(10_000, 0.1, dtype=np.float32).cumsum()[-1]))

# %% methods of ufuncs
for f in (np.add, np.multiply, np.maximum, np.subtract, np.bitwise_and, np.logical_or, np.gcd):
    show(f.reduce(GRID))
    show(f.accumulate(GRID, axis=1))
print(np.lcm.reduce([4, 6, 10]), np.divide.reduce([8, 2, 2]), np.hypot.reduce([3.0, 4.0]))
print(np.logical_and.reduce([GRID > 0, GRID < 50]), np.bitwise_xor.reduce(GRID, None, keepdims=True))
print(np.fmin.reduce(GAPS), np.logaddexp.reduce(EMPTY), np.minimum.accumulate(GAPS))

# %% the maximum of nothing
EMPTY.max(axis=0)

# %% the position in nothing
EMPTY.argmin()

# %% the position among NaNs
np.nanargmax(GAPS, axis=0)

# %% a repeated axis
CUBE.sum(axis=(0, -3))

# %% an axis out of range
CUBE.sum(axis=len(CUBE) + 1)

# %% weights that sum to zero
np.average([1, 2], weights=[1, -1])

# %% weights of the wrong length
np.average(GRID, axis=0, weights=[1, 2, 3])

# %% a difference over two axes
np.subtract.reduce(GRID, axis=None)

# %% an output of another type
GRID.sum(axis=0, out=np.zeros(3))  # xvm: refused
