import numpy as np


def scattered(rows, columns):
    return np.sin(np.arange(1.0, rows * columns + 1) ** 2).reshape(rows, columns)


def tidy(x):
    return np.round(x, 6) + 0


a = scattered(4, 4)
z = a + 1j * a.T[::-1]
b = np.array([1.0, -2.0, 0.5, 3.0])

# %% solve and inv
print(tidy(np.linalg.solve(a, b)), tidy(np.linalg.solve(z, a[:, :2])), tidy(np.linalg.inv(z)))
print(np.linalg.inv([[1, 2], [3, 4]]), np.linalg.inv(a[:0, :0]), np.linalg.inv(a.astype(np.float32)).dtype)
stack = scattered(6, 3).reshape(2, 3, 3)
print(tidy(np.linalg.solve(stack, b[:3])), tidy(np.linalg.solve(a[:3, :3], stack)))
large = scattered(70, 70)
print(np.abs(large @ np.linalg.inv(large) - np.eye(70)).max() < 1e-10)

# %% a singular matrix
print(np.linalg.solve([[1.0, 2.0], [2.0, 4.0]], b[:2]))

# %% a matrix that is not square
print(np.linalg.inv(a[1:]))

# %% a right side of the wrong length
print(np.linalg.solve(a, b[1:]))

# %% determinants
print(tidy(np.linalg.det(a)), tidy(np.linalg.det(z)), np.linalg.det(np.ones((2, 2))))
print(repr(np.linalg.det(a.astype(np.float32))), np.linalg.det(a[:0, :0]), tidy(np.linalg.det([[1, 2], [3, 4]])))
sign, logarithm = np.linalg.slogdet(scattered(6, 3).reshape(2, 3, 3))
print(sign, tidy(logarithm), np.linalg.slogdet(np.zeros((2, 2))), tidy(np.linalg.slogdet(z).sign))

# %% cholesky
print(tidy(np.linalg.cholesky(a @ a.T + np.triu(a, 1))))
h = z @ z.conj().T
print(tidy(np.linalg.cholesky(h)), tidy(np.linalg.cholesky(h, upper=True)))

# %% a matrix that is not positive definite
print(np.linalg.cholesky(-np.eye(2)))

# %% matrix_power
fibonacci = np.array([[1, 1], [1, 0]])
for n in [0, 1, 2, 3, 12, 100]:
    print(np.linalg.matrix_power(fibonacci, n))
print(np.linalg.matrix_power(fibonacci, -3), tidy(np.linalg.matrix_power(a, -2)))

# %% eigh
for n in [1, 2, 3, 4, 7, 25, 26, 60]:
    values, vectors = np.linalg.eigh(scattered(n, n))
    print(tidy(values[:4]), tidy(vectors[-1]))
print(tidy(np.linalg.eigh(a, "U").eigenvectors), tidy(np.linalg.eigvalsh(a, UPLO="U")))
print(np.linalg.eigh(np.diag([3, 1, 2])), np.linalg.eigh([[2, 1], [1, 2]]))

# %% eigh of complex and single precision
values, vectors = np.linalg.eigh(z)
print(tidy(values), tidy(vectors), tidy(np.linalg.eigh(z, "U")[1]))
print(repr(np.linalg.eigvalsh(a.astype(np.float32).reshape(4, 2, 2))))

# %% qr
for matrix in [a, a[:, :2], a[:2]]:
    q, r = np.linalg.qr(matrix)
    print(tidy(q), tidy(r))
print(tidy(np.linalg.qr(z[:, :2], "complete").Q), tidy(np.linalg.qr(z, mode="r")))

# %% lstsq
for matrix in [a[:, :2], a, scattered(4, 6), np.ones((4, 3)), np.zeros((4, 2)), a[:, :0]]:
    solution, residuals, rank, values = np.linalg.lstsq(matrix, b, rcond=None)
    print(tidy(solution), tidy(residuals), repr(rank), tidy(values))
print(tidy(np.linalg.lstsq(z[:, :3], a)[0]), tidy(np.linalg.lstsq(z[:2], b[:2])[0]))
print(np.linalg.lstsq(a, b, 0.5)[2])

# %% singular values
print(tidy(np.linalg.svd(z, compute_uv=False)), tidy(np.linalg.svdvals(a[:2] * 1e200) / 1e200))
print(tidy(np.linalg.pinv(a[:, :2])), tidy(np.linalg.cond(a)), tidy(np.linalg.cond(a, 1)))
print(np.linalg.matrix_rank(np.arange(20).reshape(4, 5)), np.linalg.matrix_rank(a, 1.0))

# %% singular vectors
print(np.linalg.svd(a))  # xvm: refused

# %% norms of vectors
print(tidy(np.linalg.norm(b)), repr(np.linalg.norm([3, 4])), tidy(np.linalg.norm(z - 1)), np.linalg.norm(b[:0]))
for order in [0.0, 1.0, 2.0, 3.0, -1.0, np.inf, -np.inf]:
    print(tidy(np.linalg.norm(b, order)), tidy(np.linalg.norm(z, order, axis=0)))
print(tidy(np.linalg.norm(a, axis=1, keepdims=True)), np.linalg.norm(b.astype(np.float32)).dtype)

# %% norms of matrices
for order in [1.0, -1.0, 2.0, -2.0, np.inf, -np.inf]:
    print(tidy(np.linalg.norm(a[1:], order)))
print(tidy(np.linalg.norm(a, "fro")), tidy(np.linalg.norm(a, "nuc")))
print(tidy(np.linalg.norm(a.reshape(2, 4, 2), 1, (2, 0), True)))

# %% matrices of several blocks
for n in [8, 9, 16, 17, 43, 100]:
    m = scattered(n, n)
    c = m + 1j * m.T[::-1]
    print(tidy(np.linalg.solve(m, m[0])[-3:]), tidy(np.linalg.solve(c, m[:, :2])[0]), tidy(np.linalg.inv(m)[-1, :3]))
    print(tidy(np.linalg.slogdet(m).logabsdet), np.linalg.slogdet(m).sign, tidy(np.linalg.slogdet(c).sign))
    print(tidy(np.linalg.cholesky(m @ m.T + np.triu(m, 1)).sum()), tidy(np.linalg.cholesky(c @ c.conj().T, upper=True).sum()))

# %% a zero column after the first block
m = scattered(20, 20)
m[:, 13] = 0
print(np.linalg.det(m))
print(np.linalg.inv(m))
