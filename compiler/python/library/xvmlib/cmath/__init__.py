"""The `cmath` module: the complex functions, with CPython's exceptions."""

from typing import Any

from xvmlib import math
from xvmlib.cmath import kernels
from xvmlib.machine import wrong_type

pi = math.pi
tau = math.tau
e = math.e
inf = math.inf
nan = math.nan
infj = complex(0.0, inf)
nanj = complex(0.0, nan)


def _complex(z: Any) -> complex:
    if isinstance(z, str):
        wrong_type("must be real number, not str")
    return complex(z)


def _checked(function: Any, z: Any, has_poles: bool = False) -> complex:
    z = _complex(z)
    result = function(z)
    if not isfinite(result):
        if (isnan(result) and not isnan(z)) or (has_poles and isfinite(z)):
            raise ValueError("math domain error")
        if isfinite(z):
            raise OverflowError("math range error")
    return result


def isfinite(z: Any, /) -> bool:
    z = _complex(z)
    return math.isfinite(z.real) and math.isfinite(z.imag)


def isinf(z: Any, /) -> bool:
    z = _complex(z)
    return math.isinf(z.real) or math.isinf(z.imag)


def isnan(z: Any, /) -> bool:
    z = _complex(z)
    return math.isnan(z.real) or math.isnan(z.imag)


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-09, abs_tol: Any = 0.0) -> bool:
    a, b, rel_tol, abs_tol = _complex(a), _complex(b), float(rel_tol), float(abs_tol)
    if rel_tol < 0.0 or abs_tol < 0.0:
        raise ValueError("tolerances must be non-negative")
    if a == b or isinf(a) or isinf(b):
        return a == b
    gap = math.hypot(a.real - b.real, a.imag - b.imag)
    size = max(math.hypot(a.real, a.imag), math.hypot(b.real, b.imag))
    return gap <= rel_tol * size or gap <= abs_tol


def phase(z: Any, /) -> float:
    z = _complex(z)
    return math.atan2(z.imag, z.real)


def polar(z: Any, /) -> tuple[float, float]:
    z = _complex(z)
    length = math.hypot(z.real, z.imag)
    if length == inf and isfinite(z):
        raise OverflowError("math range error")
    return length, phase(z)


def rect(r: Any, phi: Any, /) -> complex:
    r, phi = float(r), float(phi)
    if phi == 0.0 and not math.isfinite(r):
        return complex(r, 0.0 if math.isnan(r) else math.copysign(1.0, r) * phi)
    if not math.isfinite(phi):
        if r == 0.0:
            return 0j
        if math.isnan(r) or math.isnan(phi):
            return complex(inf if math.isinf(r) else nan, nan)
    return complex(r * math.cos(phi), r * math.sin(phi))


def sqrt(z: Any, /) -> complex:
    return kernels.sqrt(_complex(z))


def exp(z: Any, /) -> complex:
    return _checked(kernels.exp, z)


def log(z: Any, base: Any = None, /) -> complex:
    result = _checked(kernels.log, z, has_poles=True)
    if base is None:
        return result
    divisor = _checked(kernels.log, base, has_poles=True)
    if divisor == 0.0:
        raise ValueError("math domain error")
    return result / divisor


def log10(z: Any, /) -> complex:
    return _checked(kernels.log10, z, has_poles=True)


def sin(z: Any, /) -> complex:
    return _checked(kernels.sin, z)


def cos(z: Any, /) -> complex:
    return _checked(kernels.cos, z)


def tan(z: Any, /) -> complex:
    return _checked(kernels.tan, z)


def sinh(z: Any, /) -> complex:
    return _checked(kernels.sinh, z)


def cosh(z: Any, /) -> complex:
    return _checked(kernels.cosh, z)


def tanh(z: Any, /) -> complex:
    return _checked(kernels.tanh, z)


def asin(z: Any, /) -> complex:
    return _checked(kernels.asin, z)


def acos(z: Any, /) -> complex:
    return _checked(kernels.acos, z)


def asinh(z: Any, /) -> complex:
    return _checked(kernels.asinh, z)


def acosh(z: Any, /) -> complex:
    return _checked(kernels.acosh, z)


def atan(z: Any, /) -> complex:
    return _checked(kernels.atan, z, has_poles=True)


def atanh(z: Any, /) -> complex:
    return _checked(kernels.atanh, z, has_poles=True)
