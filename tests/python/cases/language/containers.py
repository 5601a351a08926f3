# Tuples, lists, dicts, sets and comprehensions, as the language uses them.
import numpy as np

# %% comprehensions
print([(i, j) for i in range(4) if i for j in range(i) if (i + j) % 2])
print([[i * j for j in range(3)] for i in range(2)], {k: k / 2 for k in (1, 2)}, sorted({k % 3 for k in range(9)}))
# %% a comprehension has its own variable
x = 10
print([x for x in range(x // 5)], x, [x + y for y in range(2)])
# %% a comprehension's items are made in order
def noted(x):
    print(x, end=" ")
    return x
print({noted(k): noted(-k) for k in range(1, 3) if noted(k * 10)})
# %% any and all stop early
def noted(x):
    print(x, end=" ")
    return x
print(any(noted(k) > 1 for k in range(9)), all(noted(k) for k in [2, 0, 1]))
# %% generator expressions as arguments
a = [3, 1, 2]
print(sum(x for x in a), max(x / 2 for x in a), sorted(-x for x in a), list(x for x in a if x > 5), dict((x, 1) for x in a))
print(sum(sum(i * j for j in a) for i in a), sum((x for x in a), 0.5), next(x for x in a if x < 3), next((x for x in a if x > 3), -1))
# %% a generator expression in a variable is used up
squares = (k * k for k in range(4))  # xvm: same or refused
print(sum(squares), sum(squares))
# %% a zip in a variable is used up
pairs = zip([1, 2], [3, 4])  # xvm: same or refused
print(list(pairs), list(pairs))
# %% a generator expression passed to the program's own function
def twice(items):
    return sum(items), sum(items)
print(twice(k for k in range(4)))  # xvm: same or refused
# %% zip, enumerate and reversed together
a, b = [1, 2, 3], np.array([0.5, 1.5])
for k, (x, y, z) in enumerate(zip(a, b, range(9, 0, -1)), start=5):
    print(k, x, y, z)
print(list(zip(a, a[1:])), list(reversed(list(enumerate(a)))), dict(zip(a, reversed(a))))
# %% unzipping
xs, ys = zip(*[(1, 2.5), (3, 4.5)])  # xvm: same or refused
print(xs, ys)
# %% tuples
t = (1, 2.5, (3, True))
print(t[0], t[-1][1], t[1:], t + (None,), (1,) * 3, len(t), (), (1, 2) < (1, 2.5), 2.5 in t[:2], t == t)
# %% a tuple indexed when it runs
same, mixed = (10, 20, 30), (1, 2.5)
for k in range(-2, 2):
    print(same[k], mixed[k])
# %% a tuple from a list
print(tuple([k for k in range(3)]))
# %% rows that are one list
rows = [[0] * 2] * 3
rows[0][1] = 5
print(rows)
# %% plus makes a list and plus-equals changes one
a = b = [1]
a += [2]
a = a + [3]
b *= 2
b += b
print(a, b)
# %% slices of lists are copies
a = list(range(8))
b = a[::2]
b[0] = -1
a[1:3] = [9]
a[:0] = [7, 7]
a[::3] = [0, 0, 0]
print(a, b, a[100:], a[-100:2], a[5:1:-2])
# %% a copy is shallow
a = [[1], [2]]
b = a.copy()
b[0].append(3)
b[1] = [4]
print(a, b)
# %% an empty list takes its type from later code
def fill(out, n):
    for k in range(n):
        out.append((k, k / 2))
a = []
print(a, len(a))
fill(a, 2)
print(a)
# %% an empty list that is read before it is filled
seen = []
for k in range(4):
    if seen:
        print(seen[-1] * 2)
    seen.append(k + 0.5)
# %% a list that stays empty
a = []
for x in a:
    print(x + 1)
print(a, sum(a), len({}), a == [])
# %% lists of different types from one function
def pair(x):
    out = []
    out.append(x)
    out.append(x)
    return out
print(pair(1), pair(2.5), pair((1, 2)), pair(pair(True)))
# %% two lists that meet in a variable
a, b = [1], [2.5]
for k in range(2):
    c = a if k else b
    c.append(c[0] * 2)
print(a, b)
# %% adjacency lists
graph = {k: [] for k in range(3)}
for a, b in [(0, 1), (0, 2), (2, 1)]:
    graph[a].append(b)
groups = {}
for k in range(7):
    groups.setdefault(k % 3, []).append(k)
print(graph, groups)
for node, others in graph.items():
    print(node, len(others))
# %% parameters in a dict with constant names
p = {"rate": 0.5, "steps": 3}
p["rate"] *= 2
print(p["rate"], [k for k in range(p["steps"])], p)
# %% results in a dict with constant names
def summary(a):
    return {"mean": a.mean(), "count": len(a), "data": a}
r = summary(np.arange(3.0))
for name, value in r.items():
    print(name, value)
# %% a list of arrays of different lengths
parts = [np.arange(n) for n in range(1, 4)]
parts[1] += 10
for p in parts:
    p *= 2
print(parts, np.concatenate(parts))
# %% an item outlives its list
def pick():
    rows = [[k] * 3 for k in range(4)]
    return rows[2]
kept = pick()
others = [[9] * 3 for _ in range(9)]
print(kept, len(others))
# %% an item outlives its place in the list
rows = [np.full(2, k) for k in range(3)]
for row in rows:
    rows[0] = rows[1] = rows[2] = np.full(2, 9)
    print(row)
# %% a dict that grows while it is read
d = {1: 1}
for k in d:
    d[k + 1] = 0
# %% comparisons of containers
print([1, 2] == [1, 2], [1, 2] < [1, 3], [1] == [1.0], [[1]] != [[2]], {1: 2} == {1: 2}, {1, 2} <= {1, 2, 3}, [1] == (1,))
# %% many short-lived containers
total = 0
for k in range(200_000):
    a = [k, k + 1]
    d = {k: a}
    total += d[k][1] - a[0]
print(total)
# %% a NaN is no other item
nan = float("nan")
print(nan in [1.0], 1.0 in (nan, 1.0), [nan] == [2.0], [nan, 3.0].index(3.0), (nan, 1) < (0.5, 2))
# %% a NaN in a list may or may not be the one that is looked for
nan = float("nan")
print(nan in [nan])  # xvm: raises ValueError
# %% tuples with NaNs may or may not be equal
pair = (1, float("nan"))
print(pair == pair)  # xvm: raises ValueError
# %% dicts with NaNs may or may not be equal
table = {1: float("nan")}
print(table == table)  # xvm: raises ValueError
# %% a tuple whose length is known only when it runs
items = [3, 1, 2]
items.append(5)
t = tuple(items)
items[0] = 0
print(t, len(t), t[1:], t[-1], t + (7,), (7,) + t, t == (3, 1, 2, 5), t < (3, 2), 2 in t, t[:1], t[:0])
seen = {tuple(sorted(t[:k])) for k in (1, 2, 2)}
first, *others = t
print(len(seen), (1, 3) in seen, (1, 2) * len(t), (4, 5, 6)[: len(t) - 2], first, others, max(t))
# %% zip takes the rows of a list apart
rows = [(k, k * 0.5, (k, 1)) for k in range(4)]
counts, halves, pairs = zip(*rows)
print(counts, halves, pairs, max(halves))
grid = [[1, 2, 3], [4, 5]]
print(list(zip(*grid)), [sum(column) for column in zip(*grid[::-1])])
print(list(zip(*grid, strict=True)))
# %% strings that are chosen when the program runs have their order
import heapq
events = []
for time, kind in [(1.5, "leave"), (1.5, "arrive"), (0.5, "stop"), (1.5, "Zero"), (1.5, "é")]:
    heapq.heappush(events, (time, kind))
while events:
    time, kind = heapq.heappop(events)
    print(time, kind, kind < "b", "leave" <= kind)
sizes = {"medium": 2, "large": 3, "small": 1, "": 0}
print(sorted(sizes), max(sizes), sorted(sizes.items(), reverse=True))
# %% a list that is written out inside an argument is one list
import functools, itertools
rows = list(reversed([[0.0, 1.0]]))
rows[0].append(2.0)
shared = dict.fromkeys([1, 2], [])
shared[1].append(2)
pairs = list(itertools.pairwise([[1], [2], [3]]))
pairs[0][1].append(4)
filled = list(itertools.zip_longest([[1], [2]], [], fillvalue=[0]))
filled[0][1].append(5)
steps = list(itertools.accumulate([1, 2], lambda so_far, x: so_far, initial=[7]))
steps[0].append(8)
print(rows, shared, pairs, filled, steps, functools.reduce(lambda so_far, x: so_far + [x], [1, 2], []))
