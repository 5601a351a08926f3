import numpy as np

# %% filled
print(repr(np.zeros(3)), repr(np.zeros((2, 1), int)), repr(np.zeros([1, 2], dtype=np.float32)))
print(repr(np.ones(2, bool)), repr(np.ones((1, 2), complex)), np.empty((2, 0, 3)).shape)
print(repr(np.full(2, 7)), repr(np.full(2, 2.7, int)), repr(np.full(2, np.float32(0.5))))
print(repr(np.full(2, np.int64(300), np.uint8)), np.full(2, True), np.full((2, 2), [1.5, 2]))
columns = np.zeros((2, 3), order="F")
columns.T.ravel()[1] = 5
print(columns)

# %% like
a = np.arange(6, dtype=np.int32).reshape(2, 3)
print(repr(np.zeros_like(a)), repr(np.ones_like(a.T, float)), repr(np.full_like(a, 2.9)))
print(np.empty_like(a + 0.5).dtype, np.zeros_like([1.0, 2.0]), np.ones_like(a, shape=4))
print(np.zeros_like(2.5), np.ones_like(3))

# %% a negative length
np.zeros((2, -1))

# %% a fill value out of range
np.full(2, 300, np.uint8)

# %% no axes
np.zeros(())

# %% contiguous
a = np.arange(6).reshape(2, 3)
np.ascontiguousarray(a)[0, 0] = 10
np.ascontiguousarray(a.T)[1, 1] = 20
print(a, np.ascontiguousarray(a.T, float), np.ascontiguousarray(3))

# %% matrices
for k in range(-4, 5, 2):
    print(np.eye(3, 4, k), np.tri(3, 2, k, int))
print(np.identity(2, bool), np.eye(0).shape, np.eye(2, dtype=complex), np.tri(2))

# %% arange
print(np.arange(4), np.arange(2, 5), np.arange(5, 2), np.arange(9, 0, -4), np.arange(3, step=2))
print(np.arange(0.1, 1, 0.1).tolist(), np.arange(1, 1.3, 0.1).tolist(), np.arange(3.0))
print(np.arange(0.1, 2, 0.3, dtype=np.float32).tolist(), np.arange(-3, 3, 0.5, dtype=int))
print(np.arange(0, 300, 100, dtype=np.int8), np.arange(3, 0, -1, dtype=np.uint8))
print(repr(np.arange(np.int8(3))), repr(np.arange(np.float32(2))), np.arange(3, dtype=complex))
print(np.arange(0, 1, np.inf), np.arange(0, -1, np.inf), np.arange(stop=2, dtype=bool))

# %% arange with no step
np.arange(0, 1, 0)

# %% arange with no end
np.arange(0, np.inf)

# %% linspace
for n in (0, 1, 2, 7):
    print(np.linspace(0.1, 2.3, n).tolist(), np.linspace(-1, 1, n, endpoint=False).tolist())
print(np.linspace(0, 1, 4, retstep=True), np.linspace(0, 1, 1, retstep=True))
print(np.linspace(-3, 3, 5, dtype=int), repr(np.linspace(np.float32(0.1), 1, 4)))
print(np.linspace(0, 5e-324, 4).tolist(), np.linspace(1, 2j, 3), np.linspace(2, 2, 3))
print(np.linspace([0, 1], (1, 5), 3), np.linspace(0, np.array([1.0, 2.0]), 3, axis=1))

# %% a negative number of samples
np.linspace(0, 1, -1)

# %% logspace and geomspace
print(np.logspace(0, 3, 4).tolist(), np.logspace(0, 1, 4, base=2), np.logspace(0, 2, 5, dtype=int))
print(np.geomspace(1, 1000, 4), np.geomspace(-2, -50, 3, endpoint=False), np.geomspace(3, 7, 1))

# %% geomspace from zero
np.geomspace(0, 1)

# %% meshgrid
x, y, z = np.arange(3), np.array([0.5, 1.5]), np.arange(4)[::-2]
print(np.meshgrid(x, y), np.meshgrid(x, y, indexing="ij"), np.meshgrid(x))
print(np.meshgrid(x, y, z)[2], np.meshgrid(x, [1, 2], sparse=True))
first, _ = np.meshgrid(x, x)
first[0, 0] = 9
print(first, x)

# %% grids
print(np.mgrid[0:2, 1:4], np.mgrid[:3], np.mgrid[0:1:5j], np.mgrid[0:1:0.25])
print(np.mgrid[-1:1:3j, 0:4:2], np.ogrid[0:2, 0:1:0.5], np.ogrid[0:1:1j, :2])
print(np.indices((2, 3)), np.indices((2, 1), float, sparse=True))
print(
    np.fromfunction(lambda i, j: 10 * i + j, (2, 3)), np.fromfunction(lambda i: i, (3,), dtype=int)
)
print(np.arange(12).reshape(3, 4)[np.ix_([0, 2], [1, 3])])
