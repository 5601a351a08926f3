# Fields and shared variables that are read before they are assigned.
import copy
from dataclasses import dataclass, field

import numpy as np
import xvm

class Probe:
    def __init__(self, n):
        self.n = n
        if n > 1:
            self.level = 0.5 * n
            self.trace = np.arange(n)
    def finish(self):
        self.history = [self.n]

probes = [Probe(n) for n in (3, 0)]
probes[0].finish()

# %% a number that is assigned under a condition
for p in probes:
    print(p.level)
# %% an array that is assigned under a condition
for p in probes:
    print(p.trace.shape)
# %% a list that another method assigns
for p in probes:
    print(len(p.history))
# %% a read whose value is not used
for p in probes:
    p.level
    print(p.n)
# %% read before it is set
class Early:
    def __init__(self):
        self.a = self.b + 1
        self.b = 2
print(Early().a)
# %% read by a method before it is set
class Early:
    def __init__(self, n):
        self.a = self.twice() if n else 0
        self.b = 2
    def twice(self):
        return 2 * self.b
print(Early(0).twice())
print(Early(1).a)
# %% an early return
class Short:
    def __init__(self, n):
        if n == 0:
            return
        self.n = n
for n in range(2, -1, -1):
    print(Short(n).n)
# %% a loop that may not run
class Last:
    def __init__(self, n):
        for k in range(n):
            self.k = k
for n in range(2, -1, -1):
    print(Last(n).k)
# %% an augmented assignment
class Sum:
    def __init__(self):
        self.total += 1
    def reset(self):
        self.total = 0
Sum().reset()  # xvm: same or refused
# %% the class's attribute is seen until the object has its own
class Rate:
    value = 1
a, b = Rate(), Rate()
a.value += 10
Rate.value = 2
print(a.value, b.value)
# %% a field that a dataclass leaves out
@dataclass
class Lazy:
    n: int
    square: int = field(init=False)
items = [Lazy(2), Lazy(3)]
items[0].square = 4
print([hasattr(item, "square") for item in items])
for item in items:
    print(item.square)
# %% hasattr and getattr
for p in probes:
    print(hasattr(p, "level"), hasattr(p, "n"), hasattr(p, "finish"), hasattr(p, "other"))
    print(getattr(p, "level", None), getattr(p, "history", []), getattr(p, "other", 7), getattr(p, "n"))
# %% a cache
class Table:
    def get(self):
        if not hasattr(self, "values"):
            print("filling")
            self.values = np.arange(3)
        return self.values
t = Table()
print(t.get(), t.get())
# %% hasattr of a built-in type
print(hasattr(1.5, "hex"))  # xvm: same or refused
# %% copies have the same fields
for p in [copy.copy(p) for p in probes] + copy.deepcopy(probes):
    print(p.n, getattr(p, "level", None), getattr(p, "trace", None), hasattr(p, "history"))
print(copy.copy(probes[1]).level)
# %% a copy has a field that is assigned further down
p = Probe(0)
for k in range(3):
    print(getattr(copy.copy(p), "late", -1))
    p.late = k
# %% a copy of a dataclass has the fields that it does not declare
@dataclass
class Disc:
    r: float
    def __post_init__(self):
        self.area = 3 * self.r**2
print(copy.copy(Disc(2.0)).area, copy.deepcopy(Disc(1.0)))
# %% a task returns them
for p in [xvm.fork(Probe, n).result() for n in range(3, -1, -3)]:
    print(p.n)
    print(p.trace)
# %% parallel code reads them
for p in probes:
    total = 0
    for i in xvm.prange(p.n):
        total += p.trace[i]
    print(total)
# %% a shared array that is not yet assigned
def outer(n):
    def size():
        return a.size
    if n > 1:
        a = np.zeros(n)
    print(size())
    return a
outer(2)
outer(1)
# %% a shared variable that its own function reads too early
def outer(n):
    def get():
        return x
    if n > 1:
        x = 1
    print(x)
    return get()
outer(2)
outer(1)
# %% a shared variable that has been deleted
def outer():
    x = 1
    def get():
        return x
    print(get())
    del x
    print(get())
outer()
