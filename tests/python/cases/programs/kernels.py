# Programs in the style that Numba asks for.
import math

import numba as nb
import numpy as np
from numba import njit, prange

# %% Lennard-Jones forces
@njit(parallel=True, fastmath=False)
def forces(x, box):
    n, dimensions = x.shape
    f = np.zeros_like(x)
    potential = 0.0
    for i in prange(n):
        d = np.empty(dimensions)
        for j in range(n):
            if i == j:
                continue
            r2 = 0.0
            for k in range(dimensions):
                d[k] = x[i, k] - x[j, k]
                d[k] -= box * np.rint(d[k] / box)
                r2 += d[k] * d[k]
            if r2 < 6.25:
                s6 = 1.0 / (r2 * r2 * r2)
                f[i, :] += 24 * s6 * (2 * s6 - 1) / r2 * d
                potential += 2 * s6 * (s6 - 1)
    return f, potential

@njit
def verlet(x, v, box, dt, steps):
    f, potential = forces(x, box)
    for _ in range(steps):
        v += 0.5 * dt * f
        x[:] = (x + dt * v) % box
        f, potential = forces(x, box)
        v += 0.5 * dt * f
    return potential, 0.5 * (v**2).sum()

x = np.array([(i, j) for i in range(5) for j in range(5)], dtype=np.float64) * 1.2
v = np.random.default_rng(1).uniform(-0.5, 0.5, x.shape)
print("U = %.6f, K = %.6f" % verlet(x, v, 6.0, 0.005, 20))
# %% escape times
@nb.jit(nopython=True)
def escape(c, limit):
    z = 0.0j
    for n in range(limit):
        z = z * z + c
        if z.real * z.real + z.imag * z.imag >= 4:
            return n
    return 255

@nb.njit(parallel=True)
def render(left, right, bottom, top, image, limit):
    height, width = image.shape[0], image.shape[1]
    for x in nb.prange(width):
        for y in range(height):
            image[y, x] = escape(complex(left + x * (right - left) / width, bottom + y * (top - bottom) / height), limit)
    return image

image = render(-2.0, 1.0, -1.0, 1.0, np.zeros((40, 60), dtype=np.uint8), 50)
print(image[::8, ::6], image.sum())
# %% sequence alignment
@njit(cache=True)
def smith_waterman(a, b, match=2, mismatch=-1, gap=-2):
    H = np.zeros((a.size + 1, b.size + 1), np.int32)
    for i in range(1, a.size + 1):
        for j in range(1, b.size + 1):
            s = match if a[i - 1] == b[j - 1] else mismatch
            H[i, j] = max(0, H[i - 1, j - 1] + s, H[i - 1, j] + gap, H[i, j - 1] + gap)
    return H

rng = np.random.default_rng(7)
a = rng.integers(0, 4, 80).astype(np.int8)
b = np.concatenate((a[20:50], rng.integers(0, 4, 30).astype(np.int8)))
H = smith_waterman(a, b)
i, j = np.unravel_index(np.argmax(H), H.shape)
print(H.max(), i, j)
# %% a sparse matrix and PageRank
@njit(parallel=True)
def multiply(data, indices, indptr, x):
    y = np.empty(len(indptr) - 1, dtype=x.dtype)
    for row in prange(y.shape[0]):
        total = 0
        for k in range(indptr[row], indptr[row + 1]):
            total += data[k] * x[indices[k]]
        y[row] = total
    return y

n = 200
links = np.random.default_rng(2).random((n, n)) < 0.04
rows, columns = np.nonzero(links)
indptr = np.concatenate(([0], np.cumsum(np.bincount(rows, minlength=n)))).astype(np.int32)
data = 1 / np.maximum(links.sum(0), 1)[columns]
rank, change, iterations = np.ones(n) / n, np.inf, 0
while change > 1e-9:
    new = 0.15 / n + 0.85 * multiply(data, columns, indptr, rank)
    change, rank = np.abs(new - rank).sum(), new
    iterations += 1
print(iterations, np.argsort(-rank)[:5], np.sort(rank)[-3:])
# %% lattice Boltzmann
CX = np.array([0, 1, 0, -1, 0, 1, -1, -1, 1])
CY = np.array([0, 0, 1, 0, -1, 1, 1, -1, -1])
W = np.array([4 / 9] + [1 / 9] * 4 + [1 / 36] * 4)

@njit(inline="always")
def equilibrium(q, rho, ux, uy):
    cu = 3.0 * (CX[q] * ux + CY[q] * uy)
    return rho * W[q] * (1.0 + cu + 0.5 * cu * cu - 1.5 * (ux * ux + uy * uy))

@njit(parallel=True)
def step(f, out, omega):
    nx, ny, _ = f.shape
    for x in prange(nx):
        for y in range(ny):
            rho = ux = uy = 0.0
            for q in range(9):
                value = out[x, y, q] = f[(x - CX[q]) % nx, (y - CY[q]) % ny, q]
                rho += value
                ux += CX[q] * value
                uy += CY[q] * value
            for q in range(9):
                out[x, y, q] += omega * (equilibrium(q, rho, ux / rho, uy / rho) - out[x, y, q])

f = np.ones((10, 8, 1)) * W
f[3:6, 2:5] *= 1.1
g = np.empty_like(f)
for _ in range(10):
    step(f, g, 1.2)
    f, g = g, f
print(round(f.sum(), 9), f[4, 3].tolist())
# %% a median filter with a signature
@njit("float32[:, :](float32[:, :], int64)", parallel=True)
def median_filter(image, radius):
    h, w = image.shape
    out = image.copy()
    for i in prange(radius, h - radius):
        for j in range(radius, w - radius):
            out[i, j] = np.median(image[i - radius : i + radius + 1, j - radius : j + radius + 1])
    return out

image = np.random.default_rng(9).random((20, 20), dtype=np.float32)
filtered = median_filter(image, 1)
print(filtered.dtype, filtered[5, 3:7], f"{image.std():.4f} -> {filtered.std():.4f}")
# %% pair correlations
@njit(parallel=True)
def pair_counts(points, edges):
    counts = np.zeros(len(edges) - 1, dtype=np.int64)
    for i in prange(len(points)):
        for j in range(i + 1, len(points)):
            r = math.sqrt(((points[i] - points[j]) ** 2).sum())
            k = np.searchsorted(edges, r) - 1
            if 0 <= k < len(counts):
                counts[k] += 1
    return counts

np.random.seed(42)
edges = np.logspace(-1, 0, 6)
counts = pair_counts(np.random.rand(100, 3), edges)
print(counts, (counts / (4 / 3 * np.pi * np.diff(edges**3))).round(1))
# %% a sweep of random walks
@njit
def first_passage(seed, barrier, limit):
    np.random.seed(seed)
    x = 0.0
    for t in range(limit):
        x += np.random.normal(0.05, 1.0)
        if x > barrier:
            return t + 1
    return -1

@njit(parallel=True)
def sweep(barriers, repeats):
    times = np.empty((len(barriers), repeats), dtype=np.int64)
    for job in prange(times.size):
        b, r = divmod(job, repeats)
        times[b, r] = first_passage(job, barriers[b], 300)  # xvm: same or refused
    return times

for row in sweep(np.array([1.0, 5.0, 20.0]), 30):
    print((row < 0).sum(), np.median(row[row > 0]))
# %% a checksum and a generator in bits
@njit
def crc32(data):
    table = np.zeros(256, dtype=np.uint32)
    for n in range(256):
        c = n
        for _ in range(8):
            c = 0xEDB88320 ^ (c >> 1) if c & 1 else c >> 1
        table[n] = c
    crc = np.uint32(0xFFFFFFFF)
    for byte in data:
        crc = table[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return ~crc

@njit
def xorshift(state, n):
    out = np.empty(n, np.uint8)
    for k in range(n):
        state ^= (state << 13) & 0xFFFFFFFF
        state ^= state >> 17
        state ^= (state << 5) & 0xFFFFFFFF
        out[k] = state & 255
    return out

print(f"{crc32(xorshift(2463534242, 20_000)):#010x}")
# %% simulated annealing of a tour
@njit
def length(tour, d):
    return sum([d[tour[k - 1], tour[k]] for k in range(len(tour))])

@njit
def anneal(d, steps, rng):
    n = d.shape[0]
    tour = rng.permutation(n)
    best, best_length = tour.copy(), length(tour, d)
    for temperature in np.linspace(0.3, 0.001, steps):
        i, j = sorted(rng.integers(1, n, size=2))
        change = d[tour[i - 1], tour[j]] + d[tour[i], tour[(j + 1) % n]] - d[tour[i - 1], tour[i]] - d[tour[j], tour[(j + 1) % n]]
        if change < 0 or rng.random() < math.exp(-change / temperature):
            tour[i : j + 1] = tour[i : j + 1][::-1]
            if (now := length(tour, d)) < best_length - 1e-9:
                best[:], best_length = tour, now
    return best, best_length

rng = np.random.default_rng(13)
cities = rng.random((15, 2))
print(*anneal(np.sqrt(((cities[:, None] - cities) ** 2).sum(-1)), 3000, rng))
