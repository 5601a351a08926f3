import copy
import functools
import itertools
from collections import Counter, defaultdict, deque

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
