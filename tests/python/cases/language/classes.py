# Plain classes, dataclasses and named tuples.
import math
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

# %% objects are references
class Counter:
    def __init__(self, start=0):
        self.count = start
    def bump(self, by=1):
        self.count += by
        return self
a = Counter()
b, c = a, Counter(5)
b.bump().bump(2)
print(a.count, c.count, a is b, a is c, a == b, a == Counter(3), a != c)
# %% one class with fields of different types
class Box:
    def __init__(self, value):
        self.value = value
    def doubled(self):
        return Box(self.value * 2)
print(Box(1).doubled().value, Box(1.5).doubled().value, Box(np.arange(2)).doubled().value, Box([1]).doubled().value)
# %% a field that starts as an int and becomes a float
class Clock:
    def __init__(self):
        self.t = 0
    def tick(self, dt):
        self.t += dt
c = Clock()
print(c.t)
c.tick(1)
print(c.t)
c.tick(0.5)
print(c.t)
# %% a field that starts as None
class Model:
    def __init__(self):
        self.weights = None
    def fit(self, x):
        self.weights = x / x.sum()
    def predict(self, x):
        if self.weights is None:
            return -1.0
        return float(self.weights @ x)
m, x = Model(), np.array([1.0, 3.0])
print(m.predict(x))
m.fit(x)
print(m.predict(x), m.weights)
# %% a field that a method adds
class Fit:
    def run(self, x):
        self.mean_ = sum(x) / len(x)
f = Fit()
f.run([1, 2])
f.note = 7
print(f.mean_, f.note)
# %% a field that is not yet set
class Fit:
    def run(self):
        self.mean = 1.0
a, b = Fit(), Fit()
for f in [a, b]:
    if f is a:
        f.run()
    print(f.mean)
# %% class attributes
class Gas:
    R = 8.25
    HALF = R / 2
    def __init__(self, n):
        self.n = n
    def pressure(self, t):
        return self.n * self.R * t + Gas.HALF
print(Gas(2).pressure(10), Gas.R)
# %% a class attribute that counts
class Node:
    made = 0
    def __init__(self):
        self.id = Node.made
        Node.made += 1  # xvm: same or refused
print(Node().id, Node().id, Node.made)
# %% a field hides a class attribute
class Solver:
    tolerance = 0.5
a, b = Solver(), Solver()
a.tolerance = 0.25
print(a.tolerance, b.tolerance, Solver.tolerance)
# %% properties, static methods and class methods
class Circle:
    def __init__(self, r):
        self._r = r
    @property
    def area(self):
        return self.square(self._r) * 3
    @staticmethod
    def square(x):
        return x * x
    @classmethod
    def unit(cls):
        return cls(1.0)
print(Circle(2).area, Circle.unit().area, Circle.square(3))
# %% a property's setter
class Heat:
    def __init__(self):
        self.kelvin = 0.0
    @property
    def celsius(self):
        return self.kelvin - 273
    @celsius.setter
    def celsius(self, value):
        self.kelvin = value + 273
h = Heat()
h.celsius = 20.0
h.celsius += 1
print(h.kelvin, h.celsius)
# %% operators
class Vec:
    def __init__(self, x, y):
        self.x, self.y = x, y
    def __add__(self, other):
        return Vec(self.x + other.x, self.y + other.y)
    def __mul__(self, k):
        return Vec(self.x * k, self.y * k)
    __rmul__ = __mul__
    def __neg__(self):
        return self * -1
    def __abs__(self):
        return math.sqrt(self @ self)
    def __matmul__(self, other):
        return self.x * other.x + self.y * other.y
    def __eq__(self, other):
        return self.x == other.x and self.y == other.y
    def __lt__(self, other):
        return abs(self) < abs(other)
v = w = Vec(3.0, 4.0)
for _ in range(3):
    v += 0.5 * -w
print(v.x, v.y, w.x, abs(w), v == w, v != w, v < w, v > w, min([v, w]).x)
# %% an operator in place
class Total:
    def __init__(self):
        self.sum = 0.0
    def __iadd__(self, x):
        self.sum += x
        return self
a = b = Total()
a += 2
print(b.sum)
# %% dual numbers
class Dual:
    def __init__(self, value, slope=0.0):
        self.value, self.slope = value, slope
    def __add__(self, other):
        other = other if isinstance(other, Dual) else Dual(other)
        return Dual(self.value + other.value, self.slope + other.slope)
    def __radd__(self, other):
        return self + other
    def __mul__(self, other):
        if not isinstance(other, Dual):
            other = Dual(other)
        return Dual(self.value * other.value, self.slope * other.value + self.value * other.slope)
x = Dual(2.0, 1.0)
y = sum(x * x * k + 1 for k in range(4))
print(y.value, y.slope)
# %% a class as a container and as a function
class Polynomial:
    def __init__(self, coefficients):
        self.c = coefficients
    def __len__(self):
        return len(self.c)
    def __getitem__(self, k):
        return self.c[k]
    def __setitem__(self, k, x):
        self.c[k] = x
    def __contains__(self, x):
        return x in self.c
    def __call__(self, x):
        y = 0
        for c in reversed(self.c):
            y = y * x + c
        return y
p = Polynomial([1, 2, 3])
p[0] += 4
print(len(p), p[0], p(2), p(0.5), 3 in p, bool(p), bool(Polynomial(p.c[:0])))
# %% a class prints itself
class Vec:
    def __init__(self, x):
        self.x = x
    def __repr__(self):
        return f"Vec({self.x:.1f})"
print(Vec(1.0), [Vec(2.0)], f"{Vec(3.0)}")
# %% a bound method as an argument
class Decay:
    def __init__(self, rate):
        self.rate = rate
    def slope(self, y):
        return -self.rate * y
def euler(f, y):
    return y + 0.25 * f(y)
d = Decay(1.0)
f = d.slope
d.rate = 2.0
print(euler(f, 1.0), Decay.slope(d, 1.0))
# %% fields that hold functions and strings
class Layer:
    def __init__(self, name, activation):
        self.name, self.activation = name, activation
for layer in (Layer("relu", lambda x: max(x, 0.0)), Layer("abs", abs)):
    print(layer.name, layer.activation(-2.0))
# %% objects in lists and in each other
class Body:
    def __init__(self, x):
        self.x = x
        self.history = []
class World:
    def __init__(self, n):
        self.bodies = [Body(float(k)) for k in range(n)]
        self.first = self.bodies[0]
    def step(self):
        for a in self.bodies:
            a.x += sum(b.x for b in self.bodies if b is not a) / 8
            a.history.append(a.x)
w = World(3)
w.step()
w.step()
print(w.first.history, [b.x for b in w.bodies])
# %% objects of two classes in one list
class Square:
    def area(self):
        return 4.0
class Disc:
    def area(self):
        return 3.0
print([shape.area() for shape in [Square(), Disc()]])  # xvm: same or refused
# %% slots and private names
class P:
    __slots__ = ("x", "__y")
    def __init__(self):
        self.x = self.__y = 2
    def y(self):
        return self.__y
print(P().x, P().y())
# %% a dataclass
@dataclass
class Settings:
    size: int
    dt: float = 0.5
    verbose: bool = False
    name: str = "run"
a, b = Settings(3), Settings(dt=1, size=3)
print(a, b, a == b, a == Settings(3, 0.5))
a.dt = 1
print(a == b)
# %% a dataclass with factories and a post-init
@dataclass
class Grid:
    n: int
    log: list = field(default_factory=list)
    origin: np.ndarray = field(default_factory=lambda: np.zeros(2))
    dx: float = field(init=False)
    def __post_init__(self):
        self.dx = 1 / self.n
a, b = Grid(4), Grid(8)
a.log.append(1.5)
b.origin[0] = 1
print(a.dx, b.dx, a.log, len(b.log), a.origin, b.origin)
# %% a frozen dataclass
from dataclasses import replace
@dataclass(frozen=True)
class Rates:
    birth: float
    death: float
r = Rates(1.0, 2.0)
print(replace(r, death=3.0), r)
# %% a frozen dataclass cannot be changed
@dataclass(frozen=True)
class Rates:
    birth: float
r = Rates(1.0)
r.birth = 2.0  # xvm: same or refused
# %% an ordered dataclass in a heap
import heapq
@dataclass(order=True)
class Event:
    time: float
    who: int = field(compare=False)
heap = []
for k in range(5):
    heapq.heappush(heap, Event(k * 3 % 5 / 2, k))
print([heapq.heappop(heap).who for _ in range(5)])
# %% a named tuple
class Point(NamedTuple):
    x: float
    y: float = 0.0
    def norm(self):
        return math.sqrt(self.x * self.x + self.y * self.y)
p = Point(3.0, y=4.0)
x, y = p
print(p, Point(1), p.norm(), p[0], p[-1], x + y, len(p), p == (3.0, 4.0), p < Point(3.0, 5.0), p._replace(x=0.0), sum(p))
# %% named tuples in containers
class Edge(NamedTuple):
    weight: float
    ends: tuple
edges = [Edge(2.5, (0, 1)), Edge(0.5, (1, 2))]
print(sorted(edges), {e: k for k, e in enumerate(edges)}, [b for _, (a, b) in edges])
# %% a named tuple as the state of a loop
class State(NamedTuple):
    position: np.ndarray
    steps: int
def advance(s):
    return State(s.position * 0.5 + 1, s.steps + 1)
s = start = State(np.zeros(2), 0)
while s.steps < 5:
    s = advance(s)
print(s, start)
# %% namedtuple from collections
from collections import namedtuple
Pair = namedtuple("Pair", ["low", "high"])
Span = namedtuple("Span", "start stop")
print(Pair(1, 2.0), Span(stop=1, start=0).stop)
# %% inheritance
class Base:
    def value(self):
        return 1
class Derived(Base):  # xvm: same or refused
    def value(self):
        return 2
print(Derived().value())
# %% a recursive type
class Node:
    def __init__(self, after): self.after = after
head = None
for k in range(3):
    head = Node(head)
print(head.after.after.after is None)
