import numpy as np

v = np.array([1.0, 2.0, 3.0])
m = np.arange(6.0).reshape(2, 3)
cube = np.arange(24).reshape(2, 3, 4)

# %% vectors and matrices
print(repr(v @ v), m @ v, v @ m.T, m @ m.T, m.T @ m, sep="\n")
print((v + 1) @ (v * v), (2 * m) @ (v - 1), v[::-1] @ m.T[:, ::-1], np.matmul([1, 2], [3, 4]))
print(v[:0] @ v[:0], m[:, :0] @ m.T[:0], (m[:0] @ m.T).shape)
print(np.array([np.inf, 1.0]) @ np.array([[0.0, 1.0], [1.0, 1.0]]))

# %% sizes around the blocks
for rows, inner, columns in [(1, 1, 1), (3, 70, 5), (9, 33, 41), (38, 7, 66), (70, 50, 3), (5, 1003, 18)]:
    a = (np.arange(rows * inner) % 7 - 3.0).reshape(rows, inner)
    b = (np.arange(inner * columns) % 11 - 4.0).reshape(columns, inner).T
    weights = np.arange(rows * columns).reshape(rows, columns)
    print(((a @ b) * weights).sum(), (a @ b[:, 0]).sum(), (a[0] @ b).sum(), a[0] @ b[:, 0])

# %% long vectors are summed accurately
x = np.full(1_000_003, 0.1)
print(round(x @ x, 7), x.astype(np.float32)[:1000] @ np.full(1000, 10, np.float32))

# %% types
small = np.array([[100, 100], [1, 2]], np.int8)
flags = np.array([[True, False], [True, True]])
print(repr(small @ small), repr(small[0] @ small[0]), repr(flags @ flags), repr(flags[0] @ flags[1]))
print(repr(small @ small.astype(np.float32)), repr(small.astype(np.uint64) @ flags))
z = m + 1j * m[::-1]
print(repr(z @ z.T), repr(z.astype(np.complex64) @ v.astype(np.float32)), np.vdot(z, z), np.vdot(v, z[0]))

# %% stacks
print(cube @ np.arange(4), np.arange(3) @ cube, m @ cube, sep="\n")
print((cube[:, None] @ cube.transpose(0, 2, 1)).sum(axis=-1))

# %% dot, inner and tensordot
print(np.dot(v, v), m.dot(v), np.dot(2, v), repr(np.dot(2, 3)), np.dot(m, m.T), np.dot(m, cube))
print(np.inner(v, v), np.inner(m, m), np.inner(cube, cube).shape, np.inner(v, 2))
print(np.tensordot(m, cube), np.tensordot(m, m, 2), np.tensordot(m, cube, ([1], [1])).shape)
print(np.tensordot(v, v, 0))

# %% out, and assignment in place
square = m @ m.T
np.dot(square, square, out=square)
print(square, np.matmul(m, v, out=np.zeros(2)))
square @= np.eye(2)[::-1]
print(square)

# %% outer, cross, trace and kron
print(np.outer(v, m), np.outer(v, v) + np.outer([1, 0, 1], v + 1))
print(np.cross(v, [0, 1, 0]), np.cross(m, v), np.cross(m.T, m.T[::-1], axis=0))
print(repr(np.cross([1, 0, 0], [0, 1, 0])))
print(repr(np.trace(m)), m.trace(1), np.trace(cube), np.trace(cube, -1, 1, 2))
print(np.kron(np.eye(2), m), np.kron([1, 2], [1, 10]), np.kron(v, m), np.kron(2, v))

# %% matmul of the wrong shapes
print(m @ m)

# %% dot of the wrong shapes
print(np.dot(v, v[1:]))

# %% stacks that do not broadcast
print(cube @ np.ones((3, 4, 1)))

# %% matmul of a scalar
print(np.matmul(v, 2.0))  # xvm: refused

# %% products that take several blocks, in any layout
def whole(rows, columns):
    return (np.arange(rows * columns) ** 2 % 7 - 3).reshape(rows, columns)


def check(a, b):
    result = a @ b
    print(result.dtype, result.shape, (result * (np.arange(result.size) % 5).reshape(result.shape)).sum())


for rows, terms, columns in [(7, 9, 11), (1030, 5, 3), (2, 3, 1030), (2, 4100, 3), (4100, 2, 1), (1, 17000, 2), (30, 0, 30)]:
    a, b = whole(rows, terms) * 1.0, whole(terms, columns) * 1.0
    check(a, b)
    check(b.T, a.T[:, ::-1])
    check(a.astype(np.float32), b[:, 0].astype(np.float32))
    check(whole(1, terms)[0], b + 1)
    check(a + 1j * a[::-1], b - 2j)
a = whole(24, 12).reshape(2, 12, 12) * 1.0
check(a, a[:, None])
check(a[0, 0], a)
check(a, a[0, ::-1, 0])
x = whole(1, 600)[0] * 1.0
print(x @ x, x[::2] @ x[::-2], np.vdot(x + 1j, x), repr(x.astype(np.float32) @ x.astype(np.float32)))

# %% a matrix times its own transpose
a = (np.arange(521 * 300) ** 2 % 7 - 3.0).reshape(521, 300)
for first, second in [(a, a.T), (a.T, a), (a[:300], a[:300]), (a[:-1], a[1:].T), (a[:400], a.T)]:
    result = first @ second
    print(result.shape, (result.ravel() * (np.arange(result.size) % 5)).sum())
a = np.sin(a + np.arange(300))
print(np.abs(a @ a.T - a @ a.T.copy()).max() < 1e-12, np.array_equal(a @ a.T, (a @ a.T).T))
