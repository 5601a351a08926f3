import copy
import functools
import itertools
import operator
from collections import Counter, defaultdict, deque, namedtuple

import numpy as np

# %% deque
d = deque([1, 2, 3])
for n in range(4, 14):
    d.append(n)
    d.appendleft(-n)
print(d, len(d), d.pop(), d.popleft(), d[0], d[-1], 5 in d, d.count(2), d.index(3))
d.rotate(3)
d.rotate(-5)
d[1] = 99
d.remove(2)
d.reverse()
d.extendleft([7, 8])
print(d, list(reversed(d))[:3], d == d.copy(), sum(d))
d.clear()
print(d, bool(d))
# %% deque with a limit
window = deque(maxlen=3)
for n in range(5):
    window.append(n / 2)
    print(window, f"{window}")
window.appendleft(9.0)
window.extend(window)
print(window, window.maxlen, deque([1], 0))
# %% popping an empty deque
d = deque([1])
d.pop()
d.popleft()
# %% changing a deque while iterating
d = deque([1, 2])
for n in d:
    d.append(n)
# %% defaultdict
lists, totals, ones = defaultdict(list), defaultdict(float), defaultdict(lambda: 1)
for n in range(7):
    lists[n % 3].append(n)
    totals[n % 2] += n
    ones[n % 2] *= 2
print(lists, totals, dict(ones), lists.get(9), len(lists), lists[9], len(lists), totals.copy())
# %% Counter
c = Counter(n * n % 7 for n in range(20))
c[6] += 2
print(c, c[5], len(c), c.most_common(2), c.total(), list(Counter({1: 2, 5: 1}).elements()))
other = Counter([1, 1, 3, 6, 6, 6])
print(c + other, c - other, c & other, c | other, c == other, Counter([1]) <= other)
c.subtract(other)
c.update([3])
del c[77]
print(c)
c += other
print(c, Counter())
# %% combinatorics
print(list(itertools.product(range(2), [0.5, 1.5])), list(itertools.product((0, 1), repeat=3)))
print(list(itertools.combinations(range(5), 3)), list(itertools.combinations([1], 2)))
print(list(itertools.combinations_with_replacement([1, 2, 3], 2)))
print(list(itertools.permutations((1, 2, 3))), list(itertools.permutations([4, 3, 2, 1], 2)))
print(len(list(itertools.permutations(range(5)))), list(itertools.permutations([1], 2)))
# %% running iterators
print(list(itertools.accumulate([1, 2, 3])), list(itertools.accumulate([2, 1, 3], max, initial=0)))
print(list(itertools.pairwise(range(4))), list(itertools.chain([1], range(2), (5, 6))))
print(list(itertools.islice(itertools.count(5, 2), 3)), list(itertools.islice(range(9), 1, 8, 3)))
print(list(itertools.islice(itertools.cycle([1, 2]), 5)), list(itertools.repeat(0.5, 2)))
print(list(itertools.takewhile(lambda n: n < 3, itertools.count())))
# %% functools
def line(slope, x, offset=0):
    return slope * x + offset


print(functools.reduce(lambda a, b: a * b, range(1, 6)), functools.reduce(max, [1, 5], 7))
print(functools.partial(line, 2)(3), functools.partial(line, 2, offset=1)(4))
# %% reducing nothing
print(functools.reduce(max, range(0)))
# %% copy
rows = [[1], [2]]
shallow, deep = copy.copy(rows), copy.deepcopy(rows)
rows[0].append(3)
table = {1: (np.zeros(2), [1.5])}
other = copy.deepcopy(table)
table[1][0][0] = 1
print(shallow, deep, table, other, copy.copy(3))
# %% a deep copy of shared rows
print(copy.deepcopy([[0]] * 2))  # xvm: raises NotImplementedError
# %% copies of objects
class Body:
    def __init__(self, mass):
        self.mass, self.path, self.force = mass, [np.zeros(2)], lambda x: -x


body = Body(2.0)
shallow, deep = copy.copy(body), copy.deepcopy([body, Body(3.0)])
body.mass = 5.0
body.path[0][1] = 1
print(shallow.mass, shallow.path, deep[0].mass, deep[0].path, deep[1].force(2))
print(copy.deepcopy({(1, 2): {3}}), copy.deepcopy(Counter([1, 1])), copy.deepcopy(deque([[1]], 2)))
# %% namedtuple
Point, Edge = namedtuple("Point", "x, y"), namedtuple("Edge", ["start", "end", "weight"])
edge = Edge(Point(1, 2.5), Point(y=0, x=3), 7)
print(edge, edge.end.x, edge._replace(weight=1)[2], Point(1, 2) < Point(1, 3), {Point(0, 0): 1})
# %% tuples of a length that varies
for n in [0, 1, 3]:
    print(list(itertools.combinations(range(3), n)), list(itertools.product([0, 1], repeat=n)))
    print(list(itertools.combinations_with_replacement(range(n), n)), list(itertools.product([], repeat=n)))
    print(list(itertools.permutations([k * k for k in range(n)])))
print(sum(sum(bits) for bits in itertools.product((0, 1), repeat=10)))
# %% operations on such tuples
orders = list(itertools.permutations([3, 1, 2]))
first, last = orders[0], orders[-1]
print(first[1:], first[-1], first + (0,), (0,) + last, 2 * first, len(first), 2 in first, f"{last}")
print(first == (3, 1, 2), (3, 1, 2) == first, first != last, first < last, (3, 1) < first)
print(sorted(orders), {first: 1}[3, 1, 2], first in {(3, 1, 2)}, first == [3, 1, 2], first.index(2))
a, b, c = last
print(a, b, c, isinstance(first, tuple), list(zip(first, reversed(last))), first.count(1))
# %% more iterators
print(list(itertools.chain.from_iterable([[1], [2, 3]])), list(itertools.starmap(pow, [(2, 3)])))
print(list(itertools.zip_longest([1, 2], [5], fillvalue=0)), list(itertools.compress([4, 5], [0, 1])))
print(list(itertools.dropwhile(lambda n: n < 2, [1, 2, 1])))
print([(key, len(list(run))) for key, run in itertools.groupby([1, 1, 0, 1, 1, 1])])
print([(key, list(run)) for key, run in list(itertools.groupby(range(5), lambda n: n // 2))])
# %% operator
pairs = [(2, 0.5), (1, 1.5), (3, -1.0)]
print(sorted(pairs, key=operator.itemgetter(1)), max(pairs, key=operator.itemgetter(0)))
print(operator.itemgetter(2, 0)([5, 6, 7]), operator.attrgetter("imag", "real")(1 + 2j))
print(functools.reduce(operator.mul, range(1, 6)), sum(map(operator.mul, [1, 2], [3, 4])))
for f in (operator.add, operator.sub, operator.truediv, operator.floordiv, operator.mod, operator.pow):
    print(f(7, 2), f(np.arange(3), 2))
for f in (operator.lt, operator.le, operator.eq, operator.ne, operator.ge, operator.gt):
    print(f(1, 2), f(2, 2))
for f in (operator.and_, operator.or_, operator.xor, operator.lshift, operator.rshift):
    print(f(12, 2))
for f in (operator.neg, operator.pos, operator.invert, operator.not_, operator.abs, operator.truth):
    print(f(-3))
# %% a cache under recursion
@functools.cache
def paths(rows, columns):
    return 1 if rows == 0 or columns == 0 else paths(rows - 1, columns) + paths(rows, columns - 1)


print(paths(30, 30), paths.cache_info(), paths.__name__)
paths.cache_clear()
print(paths(1, 1), paths.cache_info())
# %% what a cache forgets
@functools.lru_cache(maxsize=2)
def noisy(x, scale=1):
    print("computing", x)
    return x * scale


for n in [1, 2, 1, 3, 2, 1]:
    noisy(n)
print(noisy(1.0), noisy(True), noisy(1, 2), noisy(1.0, 2), noisy(1, scale=2), noisy.cache_info())
exact = functools.lru_cache(typed=True)(lambda x, y: x + y)
print(exact(1, 2), exact(1.0, 2), exact(1, 2), exact.cache_info())
# %% a comparison as a key, and a keyword given twice
print(sorted([3, -4, 1], key=functools.cmp_to_key(lambda a, b: abs(b) - abs(a))))
print(functools.partial(round, ndigits=1)(1.234, ndigits=2))
