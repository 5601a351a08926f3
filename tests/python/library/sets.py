import numpy as np

# %% methods
s = {1, 2, 3}
s.add(2)
s.add(4)
s.discard(9)
s.remove(1)
print(s, len(s), 2 in s, 1 in s, 2.0 in s, bool(s), s.pop(), s, f"{s}")
s.update([5, 6], range(6, 8))
t = s.copy()
s.clear()
print(s, t, bool(s), set(), set(np.array([1, 1, 2])), sorted({(n % 2, n % 3) for n in range(9)}))
# %% operators
a, b = set(range(6)), set(range(4, 8))
print(sorted(a | b), sorted(a & b), sorted(a - b), sorted(a ^ b), a == b, a != b, a == set(a))
print(a <= b, {4} <= b, b < b, {4} < b, b >= b, b > b, b > {5}, a.isdisjoint(b), a.isdisjoint([9]))
print(sorted(a.union([9], (8,))), sorted(a.intersection(b, [5])), sorted(a.difference(b, [0])))
print(sorted(a.symmetric_difference([5, 6, 6])), a.issubset(range(9)), a.issuperset([1, 7]))
# %% operators in place
a = set(range(6))
alias = a
a |= {7}
a &= {1, 2, 3, 7, 9}
a -= {2}
a ^= {3, 4}
print(sorted(alias))
a |= a
a &= a
print(sorted(alias))
a -= a
print(alias)
# %% a work list
pending, total = {27}, 0
while pending:
    n = pending.pop()
    total += n
    if n != 1:
        pending.add(n // 2 if n % 2 == 0 else 3 * n + 1)
print(total)
# %% removing a missing item
s = {1}
s.remove(2)
# %% pop when empty
s = {1}
s.pop()
s.pop()
# %% growing while iterating
s = {1}
for n in s:
    s.add(n + 1)
# %% an operator with a list
print({1} | [2])  # xvm: refused
# %% frozen sets
edges = {frozenset((k % 3, (k + 1) % 3)) for k in range(9)} | {frozenset([1, 0])}
small = frozenset(range(3))
alias = small
alias |= {5}
print(len(edges), frozenset({2, 0}) in edges, small, alias, frozenset(), small == {0, 1, 2})
print(small - {1}, {1, 7} & small, small ^ alias, small.union([4]), small < alias, small.copy())
# %% a frozen set does not change
frozenset([1]).add(2)  # xvm: refused
# %% hash
print([hash(n) for n in [0, -1, -2, 7, 2**61 - 1, 2**62, -(2**63)]], hash(True), hash(()))
print([hash(x) for x in [0.0, -1.0, 0.1, 7.0, 1e300, -5e-324, 1e999]], hash((1, (2.5, -3))))
