# Scripts that work at the top level, with globals.
import math
import random

import numpy as np

# %% projectile with drag
g = 9.81
dt = 0.001
drag = 0.02
best_angle = None
best_range = 0
for angle in range(20, 70, 5):
    vx = 40 * math.cos(math.radians(angle))
    vy = 40 * math.sin(math.radians(angle))
    x = y = t = 0
    while y >= 0:
        v = math.hypot(vx, vy)
        vx -= drag * v * vx * dt
        vy -= (g + drag * v * vy) * dt
        x += vx * dt
        y += vy * dt
        t += dt
    print("angle %2d: range %7.2f m after %.2f s" % (angle, x, t))
    if x > best_range:
        best_angle, best_range = angle, x
print("Best angle:", best_angle, "with", round(best_range, 1), "m")
# %% Ising model
np.random.seed(0)
L = 12
spins = np.random.choice([-1, 1], size=(L, L))

def energy():
    return -np.sum(spins * (np.roll(spins, 1, axis=0) + np.roll(spins, 1, axis=1)))

def sweep(beta):
    for _ in range(L * L):
        i, j = np.random.randint(0, L, 2)
        nb = spins[(i + 1) % L, j] + spins[i - 1, j] + spins[i, (j + 1) % L] + spins[i, j - 1]
        dE = 2 * spins[i, j] * nb
        if dE <= 0 or np.random.rand() < np.exp(-beta * dE):
            spins[i, j] *= -1

for T in [3.5, 2.3, 1.5]:
    E, M = [], []
    for step in range(30):
        sweep(1 / T)
        if step >= 10:
            E.append(energy())
            M.append(abs(spins.mean()))
    print(f"T={T:.1f}  E={np.mean(E) / L**2:.4f}  |M|={np.mean(M):.4f}  C={np.var(E) / T**2 / L**2:.4f}")
# %% lid-driven cavity
nx = ny = 17
dx = dy = 2 / (nx - 1)
rho, nu, dt = 1, 0.1, 0.001
u = np.zeros((ny, nx))
v = np.zeros((ny, nx))
p = np.zeros((ny, nx))
b = np.zeros((ny, nx))
for n in range(30):
    un = u.copy()
    vn = v.copy()
    b[1:-1, 1:-1] = rho / dt * ((u[1:-1, 2:] - u[1:-1, 0:-2]) / (2 * dx) + (v[2:, 1:-1] - v[0:-2, 1:-1]) / (2 * dy))
    for q in range(20):
        pn = p.copy()
        p[1:-1, 1:-1] = (pn[1:-1, 2:] + pn[1:-1, :-2] + pn[2:, 1:-1] + pn[:-2, 1:-1] - dx**2 * b[1:-1, 1:-1]) / 4
        p[:, -1] = p[:, -2]
        p[0, :] = p[1, :]
        p[:, 0] = p[:, 1]
        p[-1, :] = 0
    for w, wn, gradient in ((u, un, p[1:-1, 2:] - p[1:-1, :-2]), (v, vn, p[2:, 1:-1] - p[:-2, 1:-1])):
        w[1:-1, 1:-1] = (wn[1:-1, 1:-1]
                         - un[1:-1, 1:-1] * dt / dx * (wn[1:-1, 1:-1] - wn[1:-1, :-2])
                         - vn[1:-1, 1:-1] * dt / dy * (wn[1:-1, 1:-1] - wn[:-2, 1:-1])
                         - dt / (2 * rho * dx) * gradient
                         + nu * dt / dx**2 * (wn[1:-1, 2:] + wn[1:-1, :-2] + wn[2:, 1:-1] + wn[:-2, 1:-1] - 4 * wn[1:-1, 1:-1]))
    u[-1, :] = 1
print(np.round(u[::4, nx // 2], 5))
print("max |v| = {:.5f}, mean p = {:.5f}".format(np.abs(v).max(), p.mean()))
# %% Gillespie's algorithm
random.seed(4)
rates = {"infect": 0.003, "recover": 0.4}
S, I, R = 295, 5, 0
t = 0
times, infected = [t], [I]
while I > 0 and t < 100:
    a1 = rates["infect"] * S * I
    a2 = rates["recover"] * I
    t += random.expovariate(a1 + a2)
    if random.random() * (a1 + a2) < a1:
        S, I = S - 1, I + 1
    else:
        I, R = I - 1, R + 1
    times.append(t)
    infected.append(I)
peak = infected.index(max(infected))
print(f"{len(times)} events; peak of {infected[peak]} at t = {times[peak]:.3f}; {R} recovered")
# %% a noisy line and its bootstrap
rng = np.random.default_rng(2024)
n = 60
x = np.linspace(0, 10, n)
y = 2.5 * x - 1 + rng.normal(0, 2, size=n)
A = np.vstack([x, np.ones_like(x)]).T
(slope, intercept), *_ = np.linalg.lstsq(A, y, rcond=None)
residuals = y - (slope * x + intercept)
r2 = 1 - np.sum(residuals**2) / np.sum((y - y.mean()) ** 2)
slopes = []
for _ in range(200):
    idx = rng.integers(0, n, n)
    slopes.append(np.cov(x[idx], y[idx])[0, 1] / np.var(x[idx], ddof=1))
lo, hi = np.percentile(slopes, [2.5, 97.5])
print(f"slope {slope:.4f} [{lo:.4f}, {hi:.4f}], intercept {intercept:.4f}, R² {r2:.4f}")
# %% split-step Schrödinger equation
N = 128
x = np.linspace(-10, 10, N, endpoint=False)
dx = x[1] - x[0]
k = 2 * np.pi * np.fft.fftfreq(N, d=dx)
V = 0.5 * x**2
psi = np.exp(-((x - 2) ** 2) / 2).astype(complex)
psi /= np.sqrt(np.sum(np.abs(psi) ** 2) * dx)
dt = 0.01
half, kinetic = np.exp(-0.5j * V * dt), np.exp(-0.5j * k**2 * dt)
for step in range(1, 201):
    psi = half * np.fft.ifft(kinetic * np.fft.fft(half * psi))
    if step % 50 == 0:
        density = (psi.conj() * psi).real
        print(f"t = {step * dt:.2f}  norm = {density.sum() * dx:.6f}  <x> = {np.trapezoid(x * density, x):+.5f}")
# %% levels of a well
n = 40
h = 1.0 / (n + 1)
H = (np.diag(2 * np.ones(n)) - np.diag(np.ones(n - 1), 1) - np.diag(np.ones(n - 1), -1)) / (2 * h * h)
energies, states = np.linalg.eigh(H)
print("level   computed      exact")
print("-" * 27)
for level, e in enumerate(energies[:4], 1):
    nodes = np.count_nonzero(np.diff(np.sign(states[:, level - 1])))
    print(f"{level:5d} {e:10.4f} {(level * np.pi) ** 2 / 2:10.4f}", nodes)
# %% game of life
board = np.zeros((8, 8), dtype=np.uint8)
for r, c in [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)]:
    board[r, c] = 1
for generation in range(12):
    neighbours = sum(np.roll(np.roll(board, i, 0), j, 1) for i in (-1, 0, 1) for j in (-1, 0, 1) if (i, j) != (0, 0))
    board = ((neighbours == 3) | ((board == 1) & (neighbours == 2))).astype(np.uint8)
for row in board:
    for cell in row:
        print("#" if cell else ".", end="")
    print()
# %% Mandelbrot set with masks
Y, X = np.mgrid[-1.2:1.2:12j, -2:0.6:14j]
C = X + 1j * Y
Z = np.zeros_like(C)
counts = np.zeros(C.shape, dtype=int)
for _ in range(30):
    alive = np.abs(Z) <= 2
    Z[alive] = Z[alive] ** 2 + C[alive]
    counts += alive
print(counts)
# %% k-means
rng = np.random.default_rng(5)
data = np.concatenate([rng.normal(centre, 0.6, (40, 2)) for centre in ([0, 0], [4, 1], [1, 5])])
k = 3
centres = data[rng.choice(len(data), k, replace=False)]
for iteration in range(50):
    distances = np.linalg.norm(data[:, np.newaxis, :] - centres[np.newaxis, :, :], axis=2)
    labels = distances.argmin(axis=1)
    moved = np.array([data[labels == j].mean(axis=0) for j in range(k)])
    if np.allclose(moved, centres):
        print("converged after", iteration, "iterations")
        break
    centres = moved
else:
    print("no convergence")
print(centres.round(3), np.bincount(labels))
# %% primes and their gaps
LIMIT = 20_000
sieve = [True] * (LIMIT + 1)
sieve[0] = sieve[1] = False
for n in range(2, int(LIMIT**0.5) + 1):
    if sieve[n]:
        sieve[n * n :: n] = [False] * len(range(n * n, LIMIT + 1, n))
primes = [n for n, is_prime in enumerate(sieve) if is_prime]
gaps = {}
for p, q in zip(primes, primes[1:]):
    gaps[q - p] = gaps.get(q - p, 0) + 1
for gap, count in sorted(gaps.items(), key=lambda item: (-item[1], item[0]))[:5]:
    print(f"gap {gap:>2}: {count:4} ({count / len(primes):.1%})")
# %% genetic drift
rng = np.random.default_rng(11)
population, replicates = 50, 200
frequency = np.full(replicates, 0.3)
fixed_at = np.full(replicates, np.nan)
generation = 0
while np.isnan(fixed_at).any() and generation < 300:
    generation += 1
    frequency = rng.binomial(2 * population, frequency) / (2 * population)
    done = np.isin(frequency, (0, 1)) & np.isnan(fixed_at)
    fixed_at[done] = generation
print("fixed:", (frequency == 1).sum(), "lost:", (frequency == 0).sum(), "mean time: %.2f" % np.nanmean(fixed_at))
# %% a spectrum's peaks
fs = 200
t = np.arange(0, 2, 1 / fs)
np.random.seed(3)
signal = np.sin(2 * np.pi * 12 * t) + 0.5 * np.sin(2 * np.pi * 40 * t) + 0.2 * np.random.randn(t.size)
smooth = np.convolve(signal, np.ones(5) / 5, mode="same")
for name, s in [("raw", signal), ("smooth", smooth)]:
    power = np.abs(np.fft.rfft(s - s.mean())) ** 2
    frequencies = np.fft.rfftfreq(len(s), 1 / fs)
    top = np.argsort(power)[::-1][:2]
    print(f"{name:8s}", frequencies[top], np.round(10 * np.log10(power[top]), 2))
