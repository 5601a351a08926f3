from typing import NamedTuple

import numpy as np

# %% methods
d = {3: 1.5, 1: 2.5}
d[7] = 0.5
d[3] += 1
print(d, len(d), 1 in d, 2 in d, 2 not in d, d.get(1), d.get(2), d.get(2, -1.0), bool(d))
print(d.setdefault(1, 9.0), d.setdefault(2, 9.0), d.pop(1), d.pop(1, None), d.popitem(), d)
e = d.copy()
e.update({5: 1.0, 3: 0.0})
e.update([(6, 2.0)])
del e[7]
print(d, e, d | e, d == e, d != e, e == {6: 2.0, 5: 1.0, 3: 0.0})
d |= e
e.clear()
print(d, e, bool(e), dict(zip([1, 2], [3, 4])), dict.fromkeys(range(3), 0), dict(d))
# %% views
d = {k: k * k for k in range(5)}
keys, values, items = d.keys(), d.values(), d.items()
del d[1]
print(keys, values, items, len(items), 4 in values, (2, 4) in items, (2, 5) in items, 1 in keys)
print(list(d), sum(values), max(d, key=d.get), sorted(items, key=lambda item: -item[1]))
print(sorted(keys & {2, 9}), sorted(keys - [0]), sorted(keys | {9}), keys == {0, 2, 3, 4})
print(list(reversed(d)), list(zip(keys, values)), list(enumerate(d)), list(reversed(items)))
for key in d:
    d[key] += 1
print(d)
# %% equal numbers are one key
d = {1: 10, -5: 20, 2**62: 30}
print(d[1.0], d[True], d[np.int8(-5)], d[np.float32(-5)], d[2.0**62], d[np.uint64(1)], 1.5 in d)
f = {0.0: 1, 0.1: 2, 1e300: 3, float("inf"): 4, 5e-324: 5, 2.0**63: 6}
print(f[-0.0], f[0], f[np.float64(0.1)], np.float32(0.1) in f, f[1e300], f[np.inf], f[5e-324])
print(f[np.uint64(2**63)], -np.inf in f, {1j: 1, 2 + 0j: 2}[2])
# %% tuples, strings and None as keys
class Point(NamedTuple):
    x: int
    y: int


grid = {Point(1, 2): 0.5, Point(2, 1): 1.5}
print(grid, grid[1, 2], (2, 2) in grid, {((1, 2), 3.5): 1}[(1.0, 2), 3.5])
options = {"steps": 10, "size": 4}
options["size"] += 1
print(options, options["steps"], "rate" in options, {None: 1}[None])
# %% lists and dicts as values
groups = {}
for n in range(10):
    groups.setdefault(n % 3, []).append(n)
text = f"{groups}"
groups[0].clear()
nested = {i: {j: i * j for j in range(i)} for i in range(3)}
print(text, groups, nested, {1: np.arange(2)})
# %% many insertions and deletions
d = {}
state, checksum = 1, 0
for step in range(60000):
    state = state * 48271 % 2147483647
    key = state % (3000 if step < 40000 else 40) * 1024
    if key in d:
        checksum += d.pop(key)
    elif state % 7 == 0 and d:
        checksum += d.popitem()[0]
    else:
        d[key] = step
print(len(d), checksum, list(d.items())[:5], list(d)[-5:])
for key in list(d):
    del d[key]
d[1] = 2
print(d)
# %% a missing key
d = {1: 2}
print(d[3])
# %% deleting a missing key
d = {(1, 2): 2}
del d[2, 1]
# %% popitem when empty
d = {1: 2}
d.popitem()
d.popitem()
# %% growing while iterating
d = {1: 2}
for key in d:
    d[key + 1] = 0
# %% shrinking while iterating
d = {1: 2, 3: 4}
for key, value in d.items():
    del d[key]
# %% NaN as a key
d = {1.0: 2}
d[float("nan")] = 1  # xvm: raises ValueError
# %% a list as a key
d = {}
d[[1]] = 1  # xvm: refused
# %% keywords as keys
options = dict(steps=10, items=3)
options.update({"rate": 1}, steps=20)
print(options, dict(options, size=2))
# %% objects as keys
from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    row: int
    column: int


class Agent:
    def __init__(self, wealth):
        self.wealth = wealth


class Residue:
    def __init__(self, n):
        self.n = n

    def __eq__(self, other):
        return self.n % 5 == other.n % 5

    def __hash__(self):
        return self.n % 5


print({Cell(k % 2, 0): k for k in range(5)}, len({Residue(n) for n in range(40)}))
agents = [Agent(1) for _ in range(30)]
ranks = {agent: k for k, agent in enumerate(agents)}
agents[7].wealth = 9
print(len(ranks), ranks[agents[7]], Agent(1) in ranks)
# %% an object that compares but has no hash
from dataclasses import dataclass


@dataclass
class Cell:
    row: int


print({Cell(1): 2})  # xvm: refused
