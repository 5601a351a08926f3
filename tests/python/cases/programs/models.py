# Simulations and estimators, written as classes.
from __future__ import annotations

import heapq
import math
import random
from dataclasses import dataclass, field
from typing import Callable, List, NamedTuple, Optional, Tuple

import numpy as np
import numpy.typing as npt

# %% planets
@dataclass
class Body:
    name: str
    mass: float
    position: np.ndarray
    velocity: np.ndarray

    @property
    def kinetic(self) -> float:
        return 0.5 * self.mass * np.dot(self.velocity, self.velocity)

class System:
    G = 4 * math.pi**2

    def __init__(self, bodies: List[Body]) -> None:
        self.bodies = bodies
        self.time = 0

    def acceleration(self, body: Body) -> np.ndarray:
        total = np.zeros(2)
        for other in self.bodies:
            if other is not body:
                r = other.position - body.position
                total += self.G * other.mass * r / np.linalg.norm(r) ** 3
        return total

    def step(self, dt: float) -> None:
        for body, a in zip(self.bodies, [self.acceleration(b) for b in self.bodies]):
            body.velocity += a * dt
            body.position += body.velocity * dt
        self.time += dt

system = System([
    Body("Sun", 1, np.zeros(2), np.zeros(2)),
    Body("Earth", 3e-6, np.array([1.0, 0]), np.array([0, 6.28])),
    Body("Jupiter", 1e-3, np.array([5.2, 0]), np.array([0, 2.75])),
])
while system.time < 0.5:
    system.step(0.002)
for body in system.bodies:
    print(f"{body.name:<8} {body.position.round(4)} {body.kinetic:.3e}")
# %% a queue with two servers
ARRIVAL, DEPARTURE = 0, 1

class Event(NamedTuple):
    time: float
    kind: int
    customer: int

@dataclass
class Statistics:
    waits: list[float] = field(default_factory=list)
    longest: int = 0

class Queue:
    def __init__(self, servers, seed=None):
        self.free = servers
        self.rng = random.Random(seed)
        self.events, self.waiting = [], []
        self.stats = Statistics()

    def schedule(self, now, rate, kind, customer):
        heapq.heappush(self.events, Event(now + self.rng.expovariate(rate), kind, customer))

    def run(self, customers):
        self.schedule(0, 1.7, ARRIVAL, 0)
        while self.events:
            event = heapq.heappop(self.events)
            if event.kind == ARRIVAL:
                self.waiting.append(event)
                if event.customer + 1 < customers:
                    self.schedule(event.time, 1.7, ARRIVAL, event.customer + 1)
            else:
                self.free += 1
            while self.free and self.waiting:
                first = self.waiting.pop(0)
                self.free -= 1
                self.stats.waits.append(event.time - first.time)
                self.schedule(event.time, 1.0, DEPARTURE, first.customer)
            self.stats.longest = max(self.stats.longest, len(self.waiting))
        return self.stats

stats = Queue(2, seed=1).run(2000)
print(f"mean wait {sum(stats.waits) / len(stats.waits):.4f}, longest queue {stats.longest}")
# %% a Kalman filter
class Kalman:
    def __init__(self, F, H, Q, R, x0=None):
        self.F, self.H, self.Q, self.R = F, H, Q, R
        self.n = F.shape[1]
        self.x = np.zeros((self.n, 1)) if x0 is None else x0
        self.P = np.eye(self.n)

    def predict(self):
        self.x = self.F @ self.x
        self.P = self.F @ self.P @ self.F.T + self.Q

    def update(self, z: Optional[float]):
        if z is None:
            return
        S = self.H.dot(self.P).dot(self.H.T) + self.R
        K = self.P @ self.H.T @ np.linalg.inv(S)
        self.x = self.x + K @ (z - self.H @ self.x)
        self.P = (np.identity(self.n) - K @ self.H) @ self.P

kalman = Kalman(np.array([[1, 0.1], [0, 1]]), np.array([[1, 0]]), 1e-3 * np.eye(2), np.array([[0.25]]))
rng = np.random.default_rng(3)
for k in range(60):
    kalman.predict()
    kalman.update(None if k % 7 == 0 else 0.2 * k + rng.normal(0, 0.5))
print(kalman.x.flatten().round(5), np.sqrt(np.diag(kalman.P)).round(5))
# %% a neural network
class Network:
    def __init__(self, sizes, rng):
        self.weights = [rng.normal(size=(m, n)) / np.sqrt(m) for m, n in zip(sizes[:-1], sizes[1:])]
        self.biases = [np.zeros(n) for n in sizes[1:]]

    @staticmethod
    def sigmoid(z):
        return 1.0 / (1.0 + np.exp(-z))

    def forward(self, x):
        self.activations = [x]
        for w, b in zip(self.weights, self.biases):
            x = self.sigmoid(x @ w + b)
            self.activations.append(x)
        return x

    def train(self, x, y, rate=2.0):
        delta = self.forward(x) - y
        loss = np.mean(delta**2)
        for layer in range(len(self.weights) - 1, -1, -1):
            a = self.activations[layer]
            gradient, bias_gradient = a.T @ delta, delta.sum(axis=0)
            delta = delta @ self.weights[layer].T * a * (1 - a)
            self.weights[layer] -= rate * gradient / len(x)
            self.biases[layer] -= rate * bias_gradient / len(x)
        return loss

X = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
y = np.array([[0], [1], [1], [0]])
net = Network([2, 4, 1], np.random.default_rng(0))
for epoch in range(601):
    loss = net.train(X, y)
    if not epoch % 200:
        print("epoch {:4d}  loss {:.5f}".format(epoch, loss))
print((net.forward(X) > 0.5).astype(int).ravel())
# %% percolation
class UnionFind:
    def __init__(self, n):
        self.parent = list(range(n))
        self.size = [1] * n

    def find(self, a):
        if self.parent[a] != a:
            self.parent[a] = self.find(self.parent[a])
        return self.parent[a]

    def union(self, a, b):
        a, b = self.find(a), self.find(b)
        if a == b:
            return False
        if self.size[a] < self.size[b]:
            a, b = b, a
        self.parent[b] = a
        self.size[a] += self.size[b]
        return True

def spans(grid: npt.NDArray[np.bool_]) -> Tuple[bool, int]:
    n = len(grid)
    sets = UnionFind(n * n)
    for i, j in np.ndindex(grid.shape):
        if grid[i, j]:
            if i and grid[i - 1, j]:
                sets.union(i * n + j, (i - 1) * n + j)
            if j and grid[i, j - 1]:
                sets.union(i * n + j, i * n + j - 1)
    top = {sets.find(j) for j in range(n)}
    return any(sets.find(n * (n - 1) + j) in top for j in range(n)), max(sets.size)

rng = np.random.default_rng(6)
for p in np.arange(0.45, 0.75, 0.1):
    results = [spans(rng.random((15, 15)) < p) for _ in range(10)]
    print(f"{p:.2f}", sum(r[0] for r in results), max(size for _, size in results))
# %% foragers
class Forager:
    def __init__(self, x, energy=5):
        self.x = x
        self.energy = energy
        self.alive = True

    def act(self, food):
        self.x = (self.x + random.choice([-1, 0, 1])) % len(food)
        eaten = min(food[self.x], 2)
        food[self.x] -= eaten
        self.energy += eaten - 1
        if self.energy <= 0:
            self.alive = False
        elif self.energy > 10:
            self.energy /= 2
            return Forager(self.x, self.energy)

random.seed(12)
food = [3] * 40
foragers = [Forager(random.randrange(40)) for _ in range(8)]
for day in range(60):
    random.shuffle(foragers)
    born = [child for f in foragers if (child := f.act(food)) is not None]
    foragers = [f for f in foragers if f.alive] + born
    food = [min(5, x + 0.4) for x in food]
    if day % 15 == 0:
        print(day, len(foragers), round(sum(f.energy for f in foragers), 6), food[:3])
# %% a neuron
@dataclass(frozen=True)
class Parameters:
    tau: float = 20e-3
    rest: float = -65.0
    threshold: float = -50.0
    refractory: float = 2e-3

@dataclass
class Neuron:
    current: Callable[[float], float]
    p: Parameters = Parameters()
    last_spike: float | None = None

    def __post_init__(self):
        self.v = self.p.rest
        self.spikes = []

    def advance(self, t, dt):
        if self.last_spike is not None and t - self.last_spike < self.p.refractory:
            return
        self.v += dt / self.p.tau * (self.p.rest - self.v + self.current(t))
        if self.v >= self.p.threshold:
            self.v, self.last_spike = self.p.rest, t
            self.spikes += [t]

for amplitude in [10, 20, 40]:
    neuron = Neuron(lambda t: amplitude if t > 0.05 else 0)
    for t in np.arange(0, 0.3, 1e-4):
        neuron.advance(t, 1e-4)
    if len(neuron.spikes) < 2:
        print(amplitude, "silent")
    else:
        print(amplitude, len(neuron.spikes), f"{1 / np.diff(neuron.spikes).mean():.2f} Hz")
# %% a running mean and variance
class Welford:
    def __init__(self):
        self.n = self.mean = self.m2 = 0

    def add(self, x):
        self.n += 1
        delta = x - self.mean
        self.mean += delta / self.n
        self.m2 += delta * (x - self.mean)

    @property
    def variance(self):
        return self.m2 / (self.n - 1) if self.n > 1 else float("nan")

    def __str__(self):
        return f"n={self.n} mean={self.mean} variance={self.variance}"

scalar, vector = Welford(), Welford()
print(scalar)
for k in range(1, 20):
    scalar.add(k * k % 7)
    vector.add(np.array([k, 1 / k]))
print(scalar)
print(vector)
# %% finite elements of a truss
class Bar(NamedTuple):
    start: int
    end: int
    stiffness: float = 1e3

class Truss:
    def __init__(self, nodes, bars):
        self.nodes = np.asarray(nodes, float)
        self.bars = [Bar(*it) for it in bars]

    def stiffness(self):
        K = np.zeros((self.nodes.size,) * 2)
        for i, j, k in self.bars:
            d = self.nodes[j] - self.nodes[i]
            length = np.hypot(*d)
            block = k / length * np.outer(d, d) / length**2
            dofs = [2 * i, 2 * i + 1, 2 * j, 2 * j + 1]
            K[np.ix_(dofs, dofs)] += np.vstack((np.hstack((block, -block)), np.hstack((-block, block))))
        return K

    def solve(self, loads, fixed):
        free = [k for k in range(self.nodes.size) if k not in fixed]
        force, u = np.zeros(self.nodes.size), np.zeros(self.nodes.size)
        for dof, value in loads.items():
            force[dof] = value
        u[free] = np.linalg.solve(self.stiffness()[free][:, free], force[free])
        return u.reshape(-1, 2)

truss = Truss([(0, 0), (2, 0), (1, 1), (3, 1)], [(0, 1), (0, 2), (1, 2), (2, 3), (1, 3)])
print(truss.solve({7: -10}, fixed={0, 1, 3}).round(6) + 0.0)
