# Exceptions, each with CPython's name and line.
import math

import numpy as np

# %% an index past a list
a = [1, 2, 3]
for k in range(5):
    print(a[k])
# %% a negative index past a list
a = [1, 2, 3]
for k in range(5):
    a[-k] = 0
# %% an index past a tuple
for k in range(3):
    print((1, 2)[k])
# %% pop from an empty list
a = [1]
while True:
    print(a.pop())
# %% a missing key
d = {1: 2}
print(d[1])
print(d[2])
# %% the least of nothing
print(min([k for k in range(3) if k > 5]))
# %% too many values to unpack
a, b = [k for k in range(3)]
# %% too few values to unpack
a, b, c = np.ones([2][0])
# %% a step of zero
for k in range(0, 5, [0][0]):
    print(k)
# %% division by a constant zero
print("before")
print(1 / 0)
# %% a constant error that is not reached
for k in range(3):
    if k > 5:
        print(1 // 0, [1][2], math.sqrt(-1), 2**64)
print("done")
# %% a remainder by zero
print(5 % [0][0])
# %% a float's remainder by zero
print(5.0 % [0.0][0])
# %% zero to a negative power
print([0.0][0] ** -1)
# %% a division whose result is not used
def f(x):
    1 / x
    return x
print(f(1))
print(f(0))
# %% a division that a loop does not reach
def f(n, d):
    total = 0.0
    for _ in range(n):
        total += 1 / d
    return total
print(f(100_000, 2.0), f(0, 0.0))
# %% a negative shift
print(1 << [-1][0])
# %% a float power that overflows
print([10.0][0] ** 400)
# %% a float product does not raise
print([1e308][0] * 10)
# %% an exponential that overflows
print(math.exp([1000][0]))
# %% the logarithm of zero
print(math.log([0][0]))
# %% not a number as an int
print(int([math.nan][0]))
# %% infinity as an int
print(round([math.inf][0]))
# %% an assertion
for k in range(5):
    assert k < 3, f"k is {k}"
    print(k)
# %% an assertion with no message
assert [0][0]
# %% a class raised without a call
raise NotImplementedError
# %% an exception with values
def check(x):
    if x < 0:
        raise ValueError("negative:", x)
check(1)
check(-1)
# %% an exception of the program's own
class ConvergenceError(Exception): pass  # xvm: same or refused
raise ConvergenceError("no root")
# %% an error deep in recursion
def down(n):
    return 1 // n + down(n - 1)
print(down(200))
# %% an error in a lambda in a comprehension
f = lambda x: 1 / x
print([
    f(k - 2)
    for k in range(4)
])
# %% an error in a key
print(sorted([1, 0], key=lambda k:
    1 / k))
# %% an error on a later line of a statement
a = [1]
total = (a[0]
    + a[1]
    + a[0])
# %% recursion without end
def forever(n):
    return forever(n + 1) + 1
print(forever(0))
# %% a global that is not yet assigned
def f():
    return later
if [0][0]:
    later = 1
print(f())
# %% a global that is assigned too late
def f():
    return later  # xvm: same or refused
print(f())
later = 1
# %% a local that hides a global
count = 0
def bump():
    count += 1  # xvm: same or refused
bump()
# %% a deleted variable
x = 1
for k in range(2):
    print(x)
    del x
# %% an index past one axis that is inside the array
a = np.zeros((3, 3))
for k in range(4):
    print(a[0, k])
# %% an index past a view
a = np.zeros(10)[2:5]
for k in range(4):
    a[k] = 1
# %% an index past the end in a hot loop
a = np.ones(100_000)
total = 0.0
for k in range(len(a)):
    total += a[k + 1] - a[k]
# %% an index array out of range
print(np.ones(3)[np.array([0, 3])])
# %% a mask of another length
print(np.ones(3)[np.array([True, False])])
# %% a store of another shape
a = np.zeros(5)
a[1:] = np.ones(5)
# %% an update that would grow its target
a = np.zeros((1, 3))
a += np.ones((2, 3))
# %% shapes that do not fit in an unused expression
np.ones(2) + np.ones(3)
print("never")
# %% the truth of an array
if np.ones([1][0]) > 0:
    print("one")
if np.ones([2][0]) > 0:
    print("two")
# %% a reshape to another size
print(np.arange(6).reshape(4, -1))
# %% a negative length
print(np.zeros([-1][0]))
# %% the greatest of no elements
print(np.zeros(0).max())
# %% an int that an array cannot hold
a = np.zeros(2, dtype=np.uint8)
a[0] = [256][0]
# %% not a number in an array of ints
a = np.zeros(2, dtype=int)
a[0] = [math.nan][0]
# %% ints to a negative power
print(np.arange(3) ** [-1][0])
# %% a singular matrix
print(np.linalg.inv(np.zeros((2, 2))))
