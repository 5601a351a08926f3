"""The `math` module."""

import math

import numpy as np

SPECIAL = [0.0, -0.0, 0.5, -2.5, 3.0, 5e-324, 1e308, math.inf, -math.inf, math.nan]

# %% constants and kinds of floats
print(math.pi, math.tau, math.e, math.inf, math.nan)
for x in SPECIAL:
    print(math.isnan(x), math.isinf(x), math.isfinite(x), math.fabs(x), math.copysign(2, x))
    print(math.frexp(x), math.modf(x), math.ulp(x), math.nextafter(x, 1), math.ldexp(x, -3))
    print(math.isclose(x, 0.5), math.isclose(x, x), math.isclose(x, 0, abs_tol=1))

# %% rounding and remainders
for x in [2.5, -2.5, -0.1, 7.0, 1e18]:
    print(math.floor(x), math.ceil(x), math.trunc(x), math.fmod(x, -2), math.fmod(x, math.inf))
    print(math.remainder(x, 1), math.remainder(x, -2), math.remainder(x, math.inf))
print(math.floor(2**60 + 1), math.ceil(True), math.floor(np.float32(-1.5)), math.ceil(np.int8(3)))

# %% functions of floats
for x in [0.25, 0.75, math.nan]:
    for f in (math.sqrt, math.cbrt, math.exp, math.exp2, math.expm1, math.log, math.log2):
        print(f"{f(x):.12g}")
    for f in (math.log10, math.log1p, math.sin, math.cos, math.tan, math.asin, math.acos):
        print(f"{f(x):.12g}")
    for f in (math.atan, math.sinh, math.cosh, math.tanh, math.asinh, math.atanh, math.erf):
        print(f"{f(x):.12g}")
    for f in (math.erfc, math.gamma, math.lgamma, math.degrees, math.radians):
        print(f"{f(x):.12g}")
    print(f"{math.acosh(1 + x):.12g} {math.atan2(x, -1):.12g} {math.pow(x, 1.5):.12g}")
print(math.log(8, 2), math.log(1000, 10), math.log10(1000), math.log2(2**40), math.gamma(11))
print(math.exp(-1000), math.exp(math.inf), math.pow(0, -math.inf), math.pow(2, 10), math.lgamma(1))
print(math.sqrt(np.float32(2)), math.sqrt(np.uint8(9)), math.sqrt(True), math.sqrt(-0.0))

# %% lengths
print(math.hypot(), math.hypot(-3), math.hypot(3, 4), math.hypot(1, 2.0, 2), math.hypot(0, 0, 0))
print(f"{math.hypot(1e200, 1e200, 1e200):.12g}", math.hypot(math.nan, 1, math.inf))
print(math.dist((1, 2), (4.0, 6)), math.dist([0.0, 0.0], np.array([5, 12])))

# %% sums and products
print(math.fsum([0.1] * 10), math.fsum((1e100, 1.0, -1e100)), math.fsum([1e16, 1.0, 1e-16]))
print(math.fsum(1 / k for k in range(1, 1000)), math.fsum(np.arange(4)), math.fsum(range(0)))
print(math.fsum([1.0, math.inf]), math.fsum([math.nan, 1.0]))
print(math.prod([2, 3, 4]), math.prod((2, 0.5)), math.prod(range(1, 5), start=2.0))
print(math.prod(k + 0.5 for k in range(3)), math.prod(np.ones((2, 3)).shape))

# %% integers
for n in [0, 1, 15, 16, 10**18 - 1, 10**18, 2**63 - 1]:
    print(math.isqrt(n), math.gcd(n, -12), math.comb(n, 1), math.perm(n, 0))
print(math.gcd(), math.gcd(-4), math.gcd(12, np.int32(18), 8), math.lcm(), math.lcm(-4, 6, 5))
print(math.lcm(0, 0), math.factorial(0), math.factorial(20), math.perm(5), math.perm(10, 3))
print(math.comb(66, 33), math.comb(3, 5), math.perm(3, 5), math.comb(10**9, 2))

# %% the root of a negative number
math.sqrt(-1e-300)

# %% the logarithm of zero
math.log(0)

# %% a logarithm to base one
math.log(2, 1)

# %% an exponential that overflows
math.exp(710)

# %% the sine of infinity
math.sin(math.inf)

# %% an arc cosine beyond one
math.acos(1.0000001)

# %% a pole of gamma
math.gamma(-2)

# %% a negative power of zero
math.pow(0, -1)

# %% a power that overflows
math.pow(10, 400)

# %% a remainder by zero
math.fmod(1, 0)

# %% the floor of NaN
math.floor(math.nan)

# %% the ceiling of infinity
math.ceil(math.inf)

# %% opposite infinities in a sum
math.fsum([math.inf, -math.inf])

# %% a sum that overflows on the way
math.fsum([1e308, 1e308, -1e308])

# %% points of different dimensions
math.dist([1.0], [1.0, 2.0])

# %% a negative factorial
math.factorial(-1)

# %% a factorial beyond 64 bits
math.factorial(21)  # xvm: raises OverflowError

# %% the factorial of a float
math.factorial(3.0)  # xvm: refused

# %% the real root of a complex number
math.sqrt(1j)  # xvm: refused
