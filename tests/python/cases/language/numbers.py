# Arithmetic on Python's numbers and NumPy's scalars. The lists hide values from the compiler.
import math

import numpy as np

TOP = 9223372036854775807

# %% division of every sign
for a in [7, -7, 0, TOP, -TOP]:
    for b in [2, -2, 7, -1, TOP]:
        print(a // b, a % b, a / b, divmod(a, b))
# %% division of floats
for a in [7.5, -7.5, 0.0, -0.0, 1e300, math.inf]:
    for b in [2.0, -0.1, math.inf, -math.inf]:
        print(a // b, a % b, a / b)
# %% division of large ints is rounded once
for a, b in [(9007199254740993, 3), (TOP, 10**18 + 7), (1, TOP), (18014398509481987, 18014398509481985)]:
    print(a / b)
# %% ints and floats compare exactly
for n in [2**53, 2**53 + 1, TOP, -TOP - 1]:
    for x in [2.0**53, 2.0**63, -(2.0**63), math.nan]:
        print(n < x, n == x, n >= x, x != n)
# %% shifts
for n in [1, -1, 5, -5, 0]:
    print(n << 3, n >> 1, n >> 63, n >> 64, n >> 200, n << 59, ~n)
print([0][0] << 200)
# %% bools are ints
for a in [True, False]:
    print(a + a, -a, +a, ~a, a & True, a | 0, a ^ a, a * 2.5, a / 2, a << 2, abs(a), a**2, round(a), [5, 6][a], int(a))
# %% rounding
for x in [0.5, 1.5, -2.5, 2.675, 1e15 + 0.5, -0.04]:
    print(round(x), round(x, 1), round(x, 2), round(x, -1), int(x), math.floor(x), math.ceil(x), math.trunc(x))
for n in [15, 25, -35, 1234]:
    print(round(n), round(n, -1), round(n, 2))
# %% precedence
a, b = [2, 3]
print(-a**2, a**-1, a**b**a, -a // b, not a == b, a | b & 1, a + b << 1, a < b == True, -a % b)
# %% floats are not reassociated or fused
a, b, c = [0.1, 0.2, 0.3]
print(a + b + c, a + (b + c), a * b + c, a * 10 - 1, a / 10, c / 3 * 3, (a + 1e16) - 1e16)
# %% zeros keep their signs
for z in [0.0, -0.0]:
    print(z + 0, z + 0.0, 0 - z, -z, z * 1, z * 0, z - 0, abs(z), max(z, 0.0), min(0.0, z), math.copysign(1, z))
# %% not a number
for x in [math.nan, math.inf]:
    print(x == x, x != x, not x < 1, x >= 1, x * 0, x - x, max(x, 1), max(1, x), x**0)
# %% complex numbers
for z in [1 + 2j, -0.5j, complex(3, 0)]:
    print(z, -z, z * z, z / (1 - 1j), 1 / z, z + 1, 2.5 - z, z**2, z.real, z.conjugate(), z == 3)
# %% methods of numbers
for n in [0, 5, -256]:
    print(n.bit_length(), n.real, float(n).is_integer(), (n / 2).is_integer())
# %% a modular generator
x = 1
for _ in range(100_000):
    x = x * 48271 % 2147483647
print(x)
# %% a product that only fits after its remainder
x = [6364136223846793005][0]
print(x * x % 1000003)  # xvm: raises OverflowError
# %% a mask after a wide product
x = list([88172645463325252])[0]
print((x << 13) & 0xFFFFFFFF)  # xvm: raises OverflowError
# %% the sum overflows
print([TOP][0] + 1)  # xvm: raises OverflowError
# %% the negation overflows
print(-[-TOP - 1][0])  # xvm: raises OverflowError
# %% the absolute value overflows
print(abs([-TOP - 1][0]))  # xvm: raises OverflowError
# %% the quotient overflows
print([-TOP - 1][0] // [-1][0])  # xvm: raises OverflowError
# %% the power overflows
print([3][0] ** 39)
print([3][0] ** 40)  # xvm: raises OverflowError
# %% the conversion overflows
print(int([1e19][0]))  # xvm: raises OverflowError
# %% an overflow whose result is not used
def f(n):
    n * n  # xvm: raises OverflowError
    return 1
print(f([TOP][0]))
# %% a negative float to a fractional power
print([-8.0][0] ** 0.5)  # xvm: raises ValueError
# %% NumPy's scalars with Python's
for x in (np.int8(5), np.uint16(5), np.int64(5), np.float32(5), np.float64(5), np.True_):
    print((x + 1, x * 0.5, x / 2, x // 2, x > 1, 7 - x, x + True, x * 1j))
# %% NumPy's scalars do not raise on zero
print(np.float64(1) / 0, np.int64(1) // 0, np.int64(1) % 0, np.int32(0) / 0, 1.0 / np.zeros(1)[0], np.float64(-8) ** 0.5)
# %% NumPy's scalars wrap when they are told to
with np.errstate(over="ignore"):
    print(np.int8(100) + np.int8(100), np.uint32(4000000000) * np.uint32(3), np.int64(TOP) + 1)
# %% a hash in 64 bits
x = np.uint64(88172645463325252)
for _ in range(50_000):
    x ^= x << np.uint64(13)
    x ^= x >> np.uint64(7)
    x = x * np.uint64(2685821657736338717) + np.uint64(1)
print(x, x % np.uint64(10), x // np.uint64(3), x > 5, float(x), x > np.int64(-1))
# %% a Python int that a narrow type cannot hold
print(np.uint8(1) + [300][0])
# %% single precision is rounded at each step
x = np.float32(0)
for _ in range(50_000):
    x += 0.1
print(x, float(x), x == 0.1, np.float32(0.1) == 0.1)
# %% NumPy's scalars where Python wants an int
n = np.arange(4)[3]
print(list(range(n)), [1, 2, 3, 4][n], [0] * n, (5, 6, 7, 8)[n], {3: 1}[n], math.sqrt(n + 1), round(np.float64(2.5)))
# %% a quotient of constants beyond 64 bits is rounded once
for n in (3, -7, 2**53 + 1):
    print(10**25 / n, n / 10**25, n / 2**64)
print(10**30 / 10**29, 3**50 / -(3**48), 0 / 10**30, 10**30 / 2.0)
# %% such a quotient must fit, without its common factors and its powers of two
print(10**30 / 7)  # xvm: raises OverflowError
# %% a constant beyond 64 bits is compared exactly with a float
for x in (1e30, 1e23, 1e22, 1.0000000000000001e23, 9.999999999999999e29):
    print(x == 10**30, x != 10**23, x < 10**30, x <= 10**23, x > 10**30, x >= 10**23, x == 10**22)
    print(10**23 < x, 10**30 <= x, 10**23 > x, 10**30 >= x, -(10**30) < -x, -(10**23) > -x)
