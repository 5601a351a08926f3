# Numerical methods, written as functions.
import heapq
import math

import numpy as np

# %% Runge-Kutta on the Lorenz system
def lorenz(t, state, sigma=10.0, rho=28.0, beta=8 / 3):
    x, y, z = state
    return np.array([sigma * (y - x), x * (rho - z) - y, x * y - beta * z])

def rk4(f, y0, t, **parameters):
    y = np.zeros((len(t), len(y0)))
    y[0] = y0
    for i in range(len(t) - 1):
        h = t[i + 1] - t[i]
        k1 = f(t[i], y[i], **parameters)
        k2 = f(t[i] + h / 2, y[i] + h / 2 * k1, **parameters)
        k3 = f(t[i] + h / 2, y[i] + h / 2 * k2, **parameters)
        k4 = f(t[i] + h, y[i] + h * k3, **parameters)
        y[i + 1] = y[i] + h / 6 * (k1 + 2 * k2 + 2 * k3 + k4)
    return y

def main():
    t = np.linspace(0, 10, 1001)
    for rho in (14, 28.0):
        print(rho, rk4(lorenz, [1, 1, 1], t, rho=rho)[-1].tolist())

if __name__ == "__main__":
    main()
# %% adaptive steps
def heun(f, t_span, y, tol=1e-4):
    t, end = t_span
    h, ts, ys, rejected = 0.1, [t], [y], 0
    while t < end:
        h = min(h, end - t)
        k1 = f(t, y)
        k2 = f(t + h, y + h * k1)
        error = np.max(np.abs(h * (k2 - k1) / 2))
        if error <= tol:
            t, y = t + h, y + h * (k1 + k2) / 2
            ts.append(t)
            ys.append(y)
        else:
            rejected += 1
        h *= min(2, max(0.2, 0.9 * math.sqrt(tol / (error + 1e-300))))
    return np.array(ts), np.array(ys), rejected

mu = 2
ts, ys, rejected = heun(lambda t, y: np.array([y[1], mu * (1 - y[0] * y[0]) * y[1] - y[0]]), (0, 5), np.array([2.0, 0.0]))
print(ts.shape, ys.shape, rejected, ys[-1])
# %% roots
def bisect(f, a, b, tol=1e-12):
    fa = f(a)
    if fa * f(b) > 0:
        raise ValueError("f(a) and f(b) must have opposite signs")
    while b - a > tol:
        m = (a + b) / 2
        fm = f(m)
        if fm == 0:
            return m
        if (fa < 0) == (fm < 0):
            a, fa = m, fm
        else:
            b = m
    return (a + b) / 2

def newton(f, x, df=None, max_iter=50):
    if df is None:
        df = lambda x: (f(x + 1e-6) - f(x - 1e-6)) / 2e-6
    for i in range(max_iter):
        step = f(x) / df(x)
        x -= step
        if abs(step) < 1e-10:
            return x, i + 1
    return None, max_iter

def cubic(x):
    return x * x * x - 2 * x - 5

print(bisect(cubic, 2, 3), newton(cubic, 2), newton(cubic, -1 + 1j, lambda z: 3 * z * z - 2))
root, steps = newton(lambda x: x * x + 1, 0.5)
print("no root" if root is None else root, steps)
print(bisect(cubic, 3, 4))
# %% Gaussian elimination on lists
def solve(A, b):
    n = len(A)
    M = [row[:] + [x] for row, x in zip(A, b)]
    for col in range(n):
        pivot = max(range(col, n), key=lambda r: abs(M[r][col]))
        M[col], M[pivot] = M[pivot], M[col]
        for r in range(col + 1, n):
            factor = M[r][col] / M[col][col]
            M[r] = [x - factor * y for x, y in zip(M[r], M[col])]
    x = [0] * n
    for i in reversed(range(n)):
        x[i] = (M[i][n] - sum(M[i][j] * x[j] for j in range(i + 1, n))) / M[i][i]
    return x, M

x, M = solve([[2, 1, -1], [-3, -1, 2], [-2, 1, 2]], [8, -11, -3])
print([round(it, 9) for it in x], M[0])
# %% conjugate gradients
def laplacian(v):
    out = 2 * v
    out[1:] -= v[:-1]
    out[:-1] -= v[1:]
    return out

def cg(apply, b, x0=None, tol=1e-8, callback=None):
    x = np.zeros_like(b) if x0 is None else x0.copy()
    r = b - apply(x)
    p = r.copy()
    rs = r.dot(r)
    for k in range(len(b)):
        Ap = apply(p)
        alpha = rs / np.dot(p, Ap)
        x += alpha * p
        r -= alpha * Ap
        rs, old = r @ r, rs
        if callback:
            callback(k, rs)
        if np.sqrt(rs) < tol:
            break
        p = r + rs / old * p
    return x

history = []
x = cg(laplacian, np.ones(30), callback=lambda k, rs: history.append(rs))
print(len(history), x[:4].round(6), np.allclose(cg(laplacian, np.ones(30), x0=x + 1), x))
# %% multigrid
def relax(u, f, h, sweeps):
    for _ in range(sweeps):
        u[1:-1:2] = 0.5 * (u[:-2:2] + u[2::2] + h * h * f[1:-1:2])
        u[2:-1:2] = 0.5 * (u[1:-2:2] + u[3::2] + h * h * f[2:-1:2])

def v_cycle(u, f, h):
    relax(u, f, h, 2)
    if u.size > 3:
        r = np.zeros_like(u)
        r[1:-1] = f[1:-1] + (u[:-2] - 2 * u[1:-1] + u[2:]) / (h * h)
        coarse = v_cycle(np.zeros(u.size // 2 + 1), r[::2] / 2, 2 * h)
        u[::2] += coarse
        u[1::2] += (coarse[:-1] + coarse[1:]) / 2
        relax(u, f, h, 2)
    return u

x = np.linspace(0, 1, 65)
u = v_cycle(np.zeros(65), x * (1 - x), 1 / 64)
print(u[::16].tolist())
# %% Crank-Nicolson with the Thomas algorithm
def thomas(a, b, c, d):
    n = len(d)
    b, d = map(np.array, (b, d))
    for i in range(1, n):
        w = a[i - 1] / b[i - 1]
        b[i] -= w * c[i - 1]
        d[i] -= w * d[i - 1]
    d[-1] /= b[-1]
    for i in range(n - 2, -1, -1):
        d[i] = (d[i] - c[i] * d[i + 1]) / b[i]
    return d

def diffuse(u, r, steps):
    n = u.shape[0] - 2
    off, diagonal = [-r / 2] * (n - 1), [1 + r] * n
    for _ in range(steps):
        u[1:-1] = thomas(off, diagonal, off, (1 - r) * u[1:-1] + r / 2 * (u[2:] + u[:-2]))
    return u

print(diffuse(np.where(abs(np.arange(21) - 10) < 3, 1.0, 0.0), 0.8, 25)[::5])
# %% Nelder-Mead
def rosenbrock(p):
    a, b = 1 - p[0], p[1] - p[0] * p[0]
    return a * a + 100 * b * b

def minimise(f, start, iterations=150):
    simplex = [np.array(start, dtype=float)]
    for i in range(len(start)):
        point = simplex[0].copy()
        point[i] += 0.5
        simplex.append(point)
    for _ in range(iterations):
        simplex.sort(key=f)
        best, worst = simplex[0], simplex[-1]
        centre = sum(simplex[:-1]) / (len(simplex) - 1)
        reflected = 2 * centre - worst
        if f(reflected) < f(best):
            simplex[-1] = min(reflected, 3 * centre - 2 * worst, key=f)
        elif f(reflected) < f(simplex[-2]):
            simplex[-1] = reflected
        elif f(inside := (centre + worst) / 2) < f(worst):
            simplex[-1] = inside
        else:
            simplex = [(p + best) / 2 for p in simplex]
    return {"x": simplex[0], "fun": f(simplex[0]), "nit": iterations}

result = minimise(rosenbrock, (-1.2, 1))
print(result["x"], f"{result['fun']:.3e}", result["nit"])
# %% Romberg's table
def romberg(f, a, b, levels=5):
    R = [[(b - a) * (f(a) + f(b)) / 2]]
    for n in range(1, levels):
        h = (b - a) / 2**n
        row = [R[-1][0] / 2 + h * sum(f(a + (2 * k - 1) * h) for k in range(1, 2 ** (n - 1) + 1))]
        for m in range(1, n + 1):
            row.append(row[-1] + (row[-1] - R[-1][m - 1]) / (4**m - 1))
        R.append(row)
    return R

for row in romberg(math.sin, 0, math.pi):
    for value in row:
        print("%12.8f" % value, end=" ")
    print()
print(round(romberg(lambda x: romberg(lambda y: math.exp(-x * y), 0, x)[-1][-1], 0, 1)[-1][-1], 9))
# %% shortest paths on a grid
def neighbours(cell, shape):
    r, c = cell
    return [(r + dr, c + dc) for dr, dc in ((0, 1), (1, 0), (0, -1), (-1, 0)) if 0 <= r + dr < shape[0] and 0 <= c + dc < shape[1]]

def dijkstra(cost, start, goal):
    distance, parent, visited = {start: 0}, {start: None}, set()
    heap = [(0, start)]
    while heap:
        d, cell = heapq.heappop(heap)
        if cell in visited:
            continue
        visited.add(cell)
        if cell == goal:
            break
        for other in neighbours(cell, cost.shape):
            candidate = d + float(cost[other])
            if candidate < distance.get(other, math.inf):
                distance[other], parent[other] = candidate, cell
                heapq.heappush(heap, (candidate, other))
    path, cell = [], goal
    while cell is not None:
        path.append(cell)
        cell = parent[cell]
    return distance[goal], path[::-1]

print(*dijkstra(np.random.default_rng(0).random((6, 6)), (0, 0), (5, 5)))
# %% Metropolis sampling
def log_posterior(theta, data):
    mu, sigma = theta
    if sigma <= 0:
        return -np.inf
    return -len(data) * np.log(sigma) - 0.5 * np.sum((data - mu) ** 2) / sigma**2

def sample(log_p, start, n, rng, *args, step=0.4):
    chain = np.empty((n, len(start)))
    current = np.asarray(start, dtype=np.float64)
    current_p, accepted = log_p(current, *args), 0
    for i in range(n):
        proposal = current + step * rng.standard_normal(current.shape)
        p = log_p(proposal, *args)
        if np.log(rng.uniform()) < p - current_p:
            current, current_p = proposal, p
            accepted += 1
        chain[i] = current
    return chain, accepted / n

rng = np.random.default_rng(seed=8)
chain, rate = sample(log_posterior, [0, 1], 2000, rng, rng.normal(loc=3, scale=1.5, size=40))
for name, column in zip(["mu", "sigma"], chain[500:].T):
    print(f"{name:>5} = {column.mean():.3f} ± {column.std():.3f}")
print(f"accepted {rate:.0%}")
# %% Viterbi's algorithm
def viterbi(observations, start, transition, emission):
    T, K = len(observations), transition.shape[0]
    score, back = np.full((T, K), -np.inf), np.zeros((T, K), dtype=np.int32)
    score[0] = np.log(start * emission[:, observations[0]])
    for t, o in enumerate(observations[1:], start=1):
        candidates = score[t - 1][:, None] + np.log(transition)
        back[t] = np.argmax(candidates, axis=0)
        score[t] = np.max(candidates, axis=0) + np.log(emission[:, o])
    path = [int(score[-1].argmax())]
    for t in range(T - 1, 0, -1):
        path.insert(0, int(back[t, path[0]]))
    return path, score[-1].max()

path, score = viterbi([0, 1, 2, 2, 1, 0, 0, 2], np.array([0.6, 0.4]), np.array([[0.7, 0.3], [0.4, 0.6]]), np.array([[0.5, 0.4, 0.1], [0.1, 0.3, 0.6]]))
print(path, round(score, 6))
# %% a recursive Fourier transform
import cmath

def fft(x):
    n = len(x)
    if n == 1:
        return x
    even, odd = fft(x[0::2]), fft(x[1::2])
    twiddled = [cmath.exp(-2j * cmath.pi * k / n) * odd[k] for k in range(n // 2)]
    return [e + t for e, t in zip(even, twiddled)] + [e - t for e, t in zip(even, twiddled)]

print([round(abs(z), 6) for z in fft([1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0])])
# %% option prices
def normal_cdf(x):
    return 0.5 * (1 + math.erf(x / math.sqrt(2)))

def black_scholes(S, K, T, r, sigma, kind="call"):
    d1 = (math.log(S / K) + (r + sigma**2 / 2) * T) / (sigma * T**0.5)
    d2 = d1 - sigma * T**0.5
    sign = 1 if kind == "call" else -1
    return sign * (S * normal_cdf(sign * d1) - K * math.exp(-r * T) * normal_cdf(sign * d2))

def tree(S, K, T, r, sigma, kind="call", steps=100, american=False):
    dt = T / steps
    up = np.exp(sigma * np.sqrt(dt))
    p = (np.exp(r * dt) - 1 / up) / (up - 1 / up)
    payoff = (lambda s: np.maximum(s - K, 0)) if kind == "call" else (lambda s: np.maximum(K - s, 0))
    values = payoff(S * up ** np.arange(-steps, steps + 1, 2))
    for n in range(steps - 1, -1, -1):
        values = np.exp(-r * dt) * (p * values[1:] + (1 - p) * values[:-1])
        if american:
            values = np.maximum(values, payoff(S * up ** np.arange(-n, n + 1, 2)))
    return values[0]

market = (100, 105, 1, 0.05, 0.2)
for kind in ("call", "put"):
    print(f"{kind:<4} {black_scholes(*market, kind=kind):.4f} {tree(*market, kind=kind):.4f} {tree(*market, kind=kind, american=True):.4f}")
