"""NumPy's functions that work element by element."""

import numpy as np

REALS = np.array([0.0, -0.0, 0.5, -2.5, 3.0, np.inf, -np.inf, np.nan])
SMALL = np.array([0, 1, -7, 100, -128], dtype=np.int8)
HUGE = np.array([0, 6, 2**62], dtype=np.uint64) * np.uint64(3)
FLAGS = np.array([True, False, True])
POINTS = np.array([0.5 + 0.25j, -2, 3j, -3 - 4j])


def show(a):
    print(a.dtype, a)


# %% arithmetic
for a in (REALS, SMALL, HUGE):
    b = a[::-1]
    for f in (np.add, np.subtract, np.multiply, np.divide, np.floor_divide, np.mod, np.fmod):
        show(f(a, b))
    for f in (np.negative, np.positive, np.abs, np.square, np.sign, np.conj):
        show(f(a))
print(np.divmod(SMALL, 3), np.reciprocal(REALS), SMALL / 300, np.add(1, 2), np.abs(-2.5))

# %% arithmetic on bools
for f in (np.add, np.multiply, np.true_divide, np.floor_divide, np.power, np.left_shift):
    show(f(FLAGS, True))
show(abs(FLAGS))
show(FLAGS**2)

# %% divisors
print(np.gcd(SMALL, 12), np.gcd(SMALL, SMALL), np.lcm(SMALL, 6), np.gcd(HUGE, 9), np.lcm(0, 0))

# %% powers
for a in (REALS, REALS.astype(np.float32)):
    print(a**2, a**0.5, a**-1, a**3, a**4, a**0, np.power(a, 0.5), (a ** np.float64(2)).dtype)
for exponent in [0.5, 2.0, 1.5]:
    print(REALS**exponent, np.power(REALS, exponent))
print(REALS ** np.full(8, 0.5), 2**REALS, SMALL**2, SMALL**3, SMALL**2.0, np.float_power(SMALL, 2))
print(POINTS**2, POINTS**0.5, POINTS**-1, POINTS**3, np.power(1 + 1j, -1.5).round(9))

# %% functions of reals
for f in (np.sqrt, np.cbrt, np.exp, np.exp2, np.expm1, np.log, np.log2, np.log10, np.log1p):
    print(f(REALS))
for f in (np.sin, np.cos, np.tan, np.arcsin, np.arccos, np.arctan, np.degrees, np.deg2rad):
    print(f(REALS))
for f in (np.sinh, np.cosh, np.tanh, np.arcsinh, np.arccosh, np.arctanh, np.fabs, np.spacing):
    print(f(REALS))
for f in (np.arctan2, np.hypot, np.logaddexp, np.logaddexp2, np.copysign, np.heaviside):
    print(f(REALS, REALS), f(REALS, -1))
print(np.sinc(REALS).round(9), np.sinc(0))

# %% types of results
for a in (SMALL.astype(np.int16), SMALL.astype(np.uint32), REALS.astype(np.float32)):
    print(np.sqrt(a).dtype, np.hypot(a, 2).dtype, np.floor(a).dtype, np.rint(a).dtype)
print(repr(np.sqrt(4)), repr(np.sqrt(np.float32(2))), np.sqrt(SMALL, dtype=float), np.exp([0, 1]))

# %% functions of complex numbers
for f in (np.sqrt, np.exp, np.exp2, np.expm1, np.log, np.log2, np.log10, np.log1p, np.sin):
    print(f(POINTS))
for f in (np.tanh, np.arccos, np.arctanh, np.sign, np.reciprocal, np.rint, np.abs, np.conjugate):
    print(f(POINTS))
print(np.real(POINTS), np.imag(POINTS), np.imag(SMALL), np.real(3), np.imag(2j), np.angle(-1))
print(np.angle(POINTS), np.angle(POINTS, deg=True), np.isreal(POINTS), np.iscomplex(POINTS))
print(np.iscomplexobj(POINTS), np.isrealobj(1.0), np.exp(POINTS.astype(np.complex64)).dtype)
print(POINTS < 0.5, np.maximum(POINTS, 0), np.isnan(POINTS / 0), np.isfinite(POINTS))

# %% rounding
x = np.array([0.5, 1.5, -2.5, 2.675, -0.04, 1234.5678, np.inf])
for f in (np.floor, np.ceil, np.trunc, np.fix, np.rint, np.round):
    print(f(x))
for decimals in [-2, 1, 2]:
    print(np.round(x, decimals), x.astype(np.float32).round(decimals), np.around(SMALL, decimals))
print(repr(np.round(2.5)), repr(np.round(1250, -2)), np.round(POINTS / 3, 2), np.round([1.26], 1))

# %% parts of floats
for a in (REALS, REALS.astype(np.float32)):
    print(np.modf(a), np.frexp(a), np.ldexp(a, 3), np.nan_to_num(a))
    print(np.nextafter(a, 1).tolist(), np.nextafter(a, -np.inf).tolist(), np.spacing(a).tolist())
for f in (np.isnan, np.isinf, np.isfinite, np.isposinf, np.isneginf, np.signbit):
    print(f(REALS), f(SMALL), f(1.0))
b = REALS.copy()
np.nan_to_num(b, copy=False, nan=-1, posinf=9, neginf=-9)
print(b, np.nan_to_num(np.nan), np.nan_to_num(POINTS / 0))

# %% comparisons
for f in (np.less, np.less_equal, np.greater, np.greater_equal, np.equal, np.not_equal):
    print(f(REALS, 0), f(SMALL, 300), f(HUGE, SMALL[2:]), f(HUGE, -1), repr(f(1, 2.0)))
print(np.full(2, 0.1, dtype=np.float32) == 0.1)

# %% logic and bits
for f in (np.logical_and, np.logical_or, np.logical_xor):
    print(f(REALS, REALS[::-1]), f(SMALL, 256))
for f in (np.bitwise_and, np.bitwise_or, np.bitwise_xor, np.left_shift, np.right_shift):
    print(f(SMALL, 3), f(HUGE, 65))
print(np.logical_not(REALS), ~FLAGS, np.invert(SMALL), np.bitwise_count(SMALL), np.bitwise_count(HUGE))

# %% closeness
print(np.isclose(REALS, REALS + 1e-9), np.isclose(REALS, REALS, equal_nan=True), np.isclose(1, 1.1))
print(np.isclose(SMALL, 100, atol=99), np.isclose(POINTS, 3j), np.allclose([1, 2], [1, 2.1], 0.1))
print(np.array_equal(REALS, REALS), np.array_equal(REALS, REALS, equal_nan=True))
print(np.array_equal(SMALL, SMALL[1:]), np.array_equal(FLAGS, [1, 0, 1]), np.array_equal(FLAGS, 1))

# %% extremes and clipping
for f in (np.maximum, np.minimum):
    print(f(REALS, 0), f(SMALL, 1), f(HUGE, 7), f(FLAGS, False), f(1, 2.5))
print(np.fmax(REALS, 1), np.fmin(REALS, 1), np.fmax(np.nan, np.nan))
print(np.clip(REALS, 0, 1), REALS.clip(0), REALS.clip(max=1), np.clip(REALS, np.zeros(8), 1))
print(np.clip(SMALL, -300, 300), np.clip(SMALL, 0.5, 2), np.clip(HUGE, -1, 7), np.clip(5, 3, 1))
b = REALS.copy()
np.clip(b, -1, 1, out=b)
print(b)

# %% choosing
show(np.where(REALS > 0, REALS, 0))
show(np.where(FLAGS, 1, 2.5))
show(np.where(SMALL, SMALL, 300))
show(np.where(FLAGS[:, None], np.float32(1), [1, 2]))
print(np.where(FLAGS), np.where(True, 1, 2))
show(np.select([SMALL < 0, SMALL < 50], [-SMALL, 7], default=-1))
show(np.select([REALS > 0], [REALS]))

# %% polynomials and vectorized functions
print(np.polyval([1, -2, 3], SMALL), np.polyval(REALS[2:5], 2), np.polyval([1, 0], POINTS))
print(np.vectorize(lambda x, y: x * y + 1)(FLAGS[:, None], [0.5, 2.0]))
print(np.vectorize(lambda x: x // 2, otypes=[float])(SMALL))


@np.vectorize
def collatz(n):
    return n // 2 if n % 2 == 0 else 3 * n + 1


print(collatz(np.arange(6)), collatz(7))

# %% a negative power of integers
print(SMALL**-1)

# %% a bound that clips everything and does not fit
print(np.clip(SMALL, 300, 400))

# %% a vectorized function of nothing
np.vectorize(lambda x: x)(REALS[:0])

# %% a result in half precision
np.sqrt(SMALL)  # xvm: refused

# %% subtracting bools
FLAGS - FLAGS  # xvm: refused

# %% bits of floats
REALS & 1  # xvm: refused

# %% the floor of complex numbers
np.floor(POINTS)  # xvm: refused

# %% seterr may only keep errors quiet
np.seterr(divide="ignore", invalid="ignore")
print(REALS / 0)

# %% seterr cannot make them raise
np.seterr(all="raise")  # xvm: refused
