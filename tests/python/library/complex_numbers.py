"""Complex scalars and the `cmath` module."""

import cmath
import math

import numpy as np

POINTS = [0.5 + 0.25j, -2 + 0j, complex(-2, -0.0), 3j, -30 - 40j, 1e-9 + 1e-9j]

# %% printing
for x in [0.0, -0.0, 1.0, -2.5, 1e16, 1e-5, 123456789012345.0, math.inf, math.nan]:
    print(complex(x, 1), complex(0, x), complex(1.5, x), [complex(x, -x)])
z = 1.23456 - 2j
print(f"{z} {z:.3f} {z:+.2e} {-z:g} {np.complex64(z):.2f}")

# %% Python's arithmetic
for z in POINTS:
    print(z + 1, 2.5 - z, z * z, True * z, z / (1 - 3j), 1 / z, -z, z.conjugate(), z == -2, z != 3j)
    print(z**2, z**3, z**-2, z**0, f"{z**0.3:.10e} {2**z:.10e} {z**z:.10e} {abs(z):.12g}")
print(0j**0, 0j**2.5, complex(2**53) == 2**53 + 1, 1 / complex(math.nan, 0))

# %% NumPy's arithmetic
for z in (np.complex64(0.1 + 2j), np.complex128(0.1 + 2j)):
    print(repr(z + 1), repr(z * 0.3j), repr(z / (1 - 3j)), repr(z - np.float64(2)), repr(-z))
    print(repr(np.int16(2) * z), repr(np.int32(2) * z), z / 0, z**2, z**3, z**-1, z**0)
    print(z < 1, z >= z, z > 0.1 + 3j, z == z, z != 1, f"{abs(z):.5f} {z**0.5:.5f}", abs(z).dtype)
print(repr(1j * np.float64(2)), repr(np.float64(2) * 1j), repr(1j * np.float32(2)))
print(np.complex128(0) ** -1, np.complex128(0) ** 2.5)

# %% functions
for z in POINTS:
    for f in (cmath.sqrt, cmath.exp, cmath.log, cmath.log10, cmath.sin, cmath.cos, cmath.tan):
        print(f"{f(z):.10e}")
    for f in (cmath.sinh, cmath.cosh, cmath.tanh, cmath.asin, cmath.acos, cmath.atan):
        print(f"{f(z):.10e}")
    for f in (cmath.asinh, cmath.acosh, cmath.atanh, cmath.phase):
        print(f"{f(z):.10e}")
    print(f"{cmath.log(z, 2):.10e} {cmath.rect(*cmath.polar(z)):.6f}")

# %% special values
print(cmath.pi, cmath.e, cmath.tau, cmath.inf, cmath.infj, cmath.nan, cmath.nanj)
for z in [0j, cmath.infj, cmath.nanj, complex(-math.inf, 1), complex(math.inf, 0), -4 + 0j]:
    print(cmath.sqrt(z), cmath.isnan(z), cmath.isinf(z), cmath.isfinite(z), cmath.isclose(z, -4))
print(cmath.exp(complex(-math.inf, 1)), cmath.tanh(1000), cmath.sqrt(np.float32(-9)))
print(f"{cmath.sqrt(1e308 + 1e308j):.10e} {cmath.log(1.5e308 + 1.5e308j):.10e}")
print(f"{cmath.asin(1e200):.10e} {cmath.cosh(710 + 1j):.10e} {cmath.atanh(1 + 1e-200j):.10e}")

# %% division by zero
print(1j / 0)

# %% a negative power of zero
print(0j**-1)

# %% a power that overflows
print((1e200 + 0j) ** 2.5)

# %% a magnitude that overflows
print(abs(1.5e308 + 1.5e308j))

# %% the logarithm of zero
cmath.log(0)

# %% an exponential that overflows
cmath.exp(800 + 1j)

# %% an infinite angle
cmath.exp(cmath.infj)

# %% a pole of the arc tangent
cmath.atan(1j)

# %% ordering
print(1j < 2j)  # xvm: refused

# %% floor division
print(1j // 2)  # xvm: refused

# %% a width in a format
print(f"{1j:12.3f}")  # xvm: refused
