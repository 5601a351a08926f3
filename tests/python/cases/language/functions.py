# Calls, defaults, recursion and functions as values.
import math

import numpy as np

# %% keywords and defaults
def f(a, b=2, /, c=3, *, d=4.5):
    return a, b, c, d
print(f(1), f(1, 5), f(1, d=0), f(1, 2, c=True), f(0.5, 2, 3, d=None))
# %% arguments are evaluated in the order in which they are written
def noted(x):
    print(x)
    return x
def f(a, b, c):
    return a * 100 + b * 10 + c
print(f(noted(1), c=noted(2), b=noted(3)))
# %% a default is evaluated once, when the function is defined
scale = 2
def f(x, by=scale):
    return x * by
scale = 3
print(f(5))
# %% a mutable default is shared between calls
def collect(x, into=[]):
    into.append(x)
    return into
collect(1)
collect(2)
print(collect(3), collect(4, [0]))
# %% starred arguments
def total(first, *others):
    for x in others:
        first += x
    return first, len(others)
pair = (2, 3.5)
print(total(1), total(1, *pair), total(*pair, *pair))
print(*pair, *[1, 2], sep="; ")
# %% arguments passed on, as a solver does
def step(f, y, args=()):
    return y + 0.5 * f(y, *args)
print(step(lambda y: -y, 1.0), step(lambda y, a, b: a * y + b, 1.0, args=(2, 3)))
# %% keywords passed on
def inner(a=1, b=2):
    return a - b
def outer(**options):
    return inner(**options)
print(outer(), outer(b=5), outer(b=1, a=0.5))
# %% one function for many types
def twice(x):
    return x + x
print(twice(2), twice(2.5), twice(True), twice(1j), twice([1]), twice((1, 2.0)), twice(np.arange(3)), twice(np.float32(0.1)))
# %% annotations change nothing
def f(x: float, n: "int" = 2) -> int:
    return x * n
print(f(3), f(0.25))
# %% recursion
def fib(n):
    return n if n < 2 else fib(n - 1) + fib(n - 2)
def ackermann(m, n):
    if m == 0:
        return n + 1
    if n == 0:
        return ackermann(m - 1, 1)
    return ackermann(m - 1, ackermann(m, n - 1))
print(fib(22), ackermann(2, 3))
# %% recursion whose first return is the recursive one
def power(x, n):
    if n > 0:
        return x * power(x, n - 1)
    return 1
print(power(2, 10), power(0.5, 3), power(0.5, 0))
# %% recursion that changes the types of its arguments
def halve(x, n):
    return x if n == 0 else halve(x / 2, n - 1)
print(halve(8, 0), halve(8, 2))
# %% recursion on lists
def merge_sort(a):
    if len(a) <= 1:
        return a
    left, right = merge_sort(a[: len(a) // 2]), merge_sort(a[len(a) // 2 :])
    out = []
    while left and right:
        out.append(left.pop(0) if left[0] <= right[0] else right.pop(0))
    return out + left + right
print(merge_sort([k * 37 % 23 for k in range(15)]))
# %% recursion that returns lists of lists
def permutations(items):
    if not items:
        return [[]]
    return [[x] + rest for k, x in enumerate(items) for rest in permutations(items[:k] + items[k + 1 :])]
print(permutations([1, 2, 3]))
# %% recursion with a function as an argument
def simpson(f, a, b, depth):
    m = (a + b) / 2
    if depth == 0:
        return (b - a) / 6 * (f(a) + 4 * f(m) + f(b))
    return simpson(f, a, m, depth - 1) + simpson(f, m, b, depth - 1)
k = 3
print(simpson(lambda x: k * x * x, 0, 1, 5), simpson(math.sqrt, 0.0, 4.0, 6))
# %% recursion with a table
memo = {}
def paths(m, n):
    if m == 0 or n == 0:
        return 1
    if (m, n) not in memo:
        memo[m, n] = paths(m - 1, n) + paths(m, n - 1)
    return memo[m, n]
print(paths(16, 16), len(memo))
# %% a function is looked up when it is called
def first():
    return second() + 1
def second():
    return 1
print(first())
def second():
    return 2.5
print(first())
# %% a function chosen when it runs
def square(x):
    return x * x
def negate(x):
    return -x
for k in range(3):
    f = square if k % 2 else negate
    print(f(k + 2))
# %% a tuple of functions
for name, f in (("root", math.sqrt), ("abs", abs), ("half", lambda x: x / 2), ("floor", np.floor)):
    print(name, f(6.25))
# %% a list of functions
def double(x):
    return 2 * x
for f in [double, abs, lambda x: x - 1]:
    print(f(-3))
# %% a dict of functions with constant names
methods = {"up": math.ceil, "down": math.floor}
print(methods["up"](2.5), methods["down"](2.5))
# %% a string chooses a branch
def mean(a, b, kind="arithmetic"):
    if kind == "arithmetic":
        return (a + b) / 2
    elif kind in ("geometric", "g"):
        return math.sqrt(a * b)
    raise ValueError(f"unknown kind {kind}")
print(mean(2, 8), mean(2, 8, "g"))
for kind in ["arithmetic", "geometric"]:
    print(kind, mean(1, 4, kind))
# %% a decorator
def counted(function):
    def wrapper(*arguments):
        print("call", arguments)
        return function(*arguments)
    return wrapper
@counted
def add(a, b):
    return a + b
print(add(1, 2), add(0.5, 1))
# %% Numba's decorators
import numba
from numba import jit, njit
@njit
def a(x):
    return x + 1
@njit(cache=True, fastmath=False)
def b(x):
    return a(x) * 2
@jit(nopython=True)
def c(x):
    return b(x) - 1
@numba.njit()
def d(x):
    return c(x) / 2
print(d(3))
# %% a function's name
def energy():
    return 0
print(energy.__name__)
# %% no return gives None
def report(x):
    if x > 1:
        return
    print(x)
print(report(1), report(2))
# %% isinstance
def size(x):
    if isinstance(x, (int, float)):
        return 1
    if isinstance(x, np.ndarray):
        return x.size
    return len(x)
print(size(1), size(True), size(np.float64(2)), size(np.ones((2, 3))), size([1, 2]), size(()))
# %% map and filter
print(list(map(abs, [-1, 2])), sum(map(lambda a, b: a * b, [1, 2], [3, 4])), list(filter(lambda k: k % 2, range(6))))
# %% keys
points = [(1, 5.0), (2, -7.0), (3, 0.5)]
print(min(points, key=lambda p: p[1]), max(points, key=lambda p: abs(p[1])), sorted(points, key=lambda p: -p[0]))
print(min(range(3), key=lambda k: points[k][1]), max([], default=-1))
# %% code that cannot be reached is not compiled
def plot(values):
    import matplotlib.pyplot as plt
    with open("figure.png", "w") as file:
        try:
            plt.savefig(file)
        except OSError:
            yield "failed"
PLOT = False
if PLOT:
    plot([1])
print("done")
# %% keywords from a dict
def step(x, rate, dt=0.5, *, times=1, scale=None):
    return (x + rate * dt * times) * (scale or 1)
options = {"rate": 3, "times": 2}
print(step(1, **options), step(1, dt=1, **options), step(**dict(x=1.5, rate=2, scale=3)))
for rate in (1, 2.5):
    options["rate"] = rate
    options["dt"] = 2
    print(step(0, **options), step(0, **{**options, "times": 5}))
# %% a class's keywords from a dict
from dataclasses import dataclass
@dataclass
class Setup:
    size: int
    beta: float = 1.0
class Plain:
    def __init__(self, size, beta=2.0):
        self.total = size * beta
    def plus(self, size, beta=0):
        return self.total + size + beta
for options in [{"size": 4}, {"size": 2, "beta": 0.25}]:
    print(Setup(**options), Plain(**options).plus(**options))
# %% a dict that lacks a keyword
def f(a, b):
    return a + b
options = {"a": 1, "b": 2}
print(f(**options))
del options["b"]
print(f(**options))
# %% a dict with a keyword too many
def f(a, b=0):
    return a + b
for options in [{"a": 1}, {"a": 1, "c": 2}]:
    print(f(**options))
# %% a dict that repeats an argument
def f(a, b=0):
    return a + b
for options in [{"b": 1}, {"a": 1}]:
    print(f(1, **options))
# %% a main with only starred parameters is no entry
def main(*numbers):
    print(numbers)
if __name__ == "__main__":
    main(1, 2)
# %% unions of types
Pair = tuple[int, int] | None
print([isinstance(x, int | float | None) for x in (1, 2.5, None, 1j)])
# %% a default names a global that the function declares
level = 1
def raise_level(by=level):
    global level
    level += by
raise_level()
raise_level()
print(level)
# %% a recursive function whose result is None or an array
import numpy as np
def descend(a, b, depth):
    if depth > 0:
        descend(a.argmax(axis=0) * np.ones((2, 2), int), a <= b, depth - 1)
        return a
print(descend(np.eye(2, dtype=int), np.ones((2, 2), int).T, 2))
# %% starred keywords are a dict
def f(a, **options):
    print(options, len(options), "x" in options, options.get("z", 3), isinstance(options, dict))
    for key in options:
        print(key, options[key])
    options["a"] = a
    return options
print(f(1, x=2, y=3.5), f(2))
# %% starred keywords that are changed and passed on
def scale(x, by=1, plus=0):
    return x * by + plus
def doubled(x, **options):
    options.setdefault("by", 2)
    later = lambda: options["by"]
    return scale(x, **options) + later()
print(doubled(3), doubled(3, by=0.5), doubled(3, plus=1), (lambda **k: k)(a=1))
# %% the greatest of ints of several types is the first of them
import numpy as np
a = np.arange(3, dtype=np.int32)
for k in range(3):
    u = a[k] if k else 7
    print((min(u, 3), max(0, a[k]), max(a[k], 0), min(a[k], np.int8(1), 1), max(True, a[k])))
