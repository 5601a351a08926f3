"""Rounding, and the ufuncs that classify floats or take them apart."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import ufunc

from xvmlib import cmath, math
from xvmlib.machine import force, instruction, lazy
from xvmlib.numpy.ufuncs.loops import (
    check_kind,
    float_ufunc,
    inexact,
    inexact_ufunc,
    is_nan,
    real_ufunc,
    same,
    ufunc_of,
)

__all__ = [
    "around",
    "ceil",
    "copysign",
    "fabs",
    "fix",
    "floor",
    "frexp",
    "heaviside",
    "isfinite",
    "isinf",
    "isnan",
    "isneginf",
    "isposinf",
    "ldexp",
    "modf",
    "nan_to_num",
    "nextafter",
    "rint",
    "round",
    "signbit",
    "spacing",
    "trunc",
]


def _to_whole(name: str, operation: str) -> Any:
    def kernel(x: Any) -> Any:
        return cast(instruction(operation, float(x)), x.dtype) if x.dtype.kind == "f" else x

    return ufunc_of("biuf", name, 1, kernel)


def _complex_rint(z: complex) -> complex:
    return complex(instruction("Round", z.real), instruction("Round", z.imag))


floor = _to_whole("floor", "Floor")
ceil = _to_whole("ceil", "Ceil")
trunc = _to_whole("trunc", "Trunc")
rint = inexact_ufunc("rint", "Round", _complex_rint)
fix = trunc


def _power_of_ten(exponent: int) -> float:
    power = 1.0
    for _ in range(min(exponent, 309)):
        power *= 10.0
    return power


def _rounded(x: Any, decimals: int, scale: float) -> Any:
    if x.dtype.kind == "c":
        real, imag = _rounded(x.real, decimals, scale), _rounded(x.imag, decimals, scale)
        return cast(complex(real, imag), x.dtype)
    if decimals < 0:
        return cast(rint(x / scale) * scale, x.dtype)
    return x if x.dtype.kind in "iu" else rint(x * scale) / scale


@lazy
def round(a: Any, decimals: Any = 0, out: Any = None) -> Any:
    a = operand(a)
    if a.dtype.kind == "b":
        inexact(a.dtype)
    decimals = math.as_integer(decimals)
    scale = _power_of_ten(abs(decimals))
    return ufunc("round", 1, lambda x: _rounded(x, decimals, scale), same)(a, out=out)


around = round


def _classifying(name: str, of_real: Any, of_complex: Any) -> Any:
    def kernel(x: Any) -> Any:
        return np.bool_(of_complex(x) if x.dtype.kind == "c" else of_real(x))

    return ufunc(name, 1, kernel, same)


isnan = _classifying("isnan", math.isnan, cmath.isnan)
isinf = _classifying("isinf", math.isinf, cmath.isinf)
isfinite = _classifying("isfinite", math.isfinite, cmath.isfinite)
isposinf = ufunc_of("biuf", "isposinf", 1, lambda x: x == math.inf)
isneginf = ufunc_of("biuf", "isneginf", 1, lambda x: x == -math.inf)
signbit = ufunc_of("biuf", "signbit", 1, lambda x: np.bool_(math.copysign(1.0, x) < 0.0))
fabs = real_ufunc("fabs", 1, math.fabs)
copysign = real_ufunc("copysign", 2, math.copysign)


def _step(x: float, at_zero: float) -> float:
    return 1.0 if x > 0.0 else 0.0 if x < 0.0 else at_zero if x == 0.0 else x


heaviside = real_ufunc("heaviside", 2, _step)


def _next_after(x: Any, y: Any) -> Any:
    near = math.nextafter(x, y)
    if x.dtype == np.float64 or x == y:
        return cast(near, x.dtype)
    if math.isinf(x):
        return cast(math.copysign(np.finfo(np.float32).max, x) + 0.0 * near, x.dtype)
    # The next double, rounded on in the same direction to the 24 bits of a float32.
    unit = instruction("Max", math.ulp(near) * 2.0**29, 2.0**-149)
    units = instruction("Ceil", near / unit) if x < y else instruction("Floor", near / unit)
    return cast(units * unit, x.dtype)


def _spacing(x: Any) -> Any:
    return _next_after(x, cast(-math.inf if x < 0.0 else math.inf, x.dtype)) - x


nextafter = float_ufunc("nextafter", 2, _next_after)
spacing = float_ufunc("spacing", 1, _spacing)


def _ldexp(x: Any, exponent: Any) -> Any:
    x = operand(x)
    check_kind("ldexp", x.dtype, "biuf")
    check_kind("ldexp", np.result_type(exponent, np.int64), "i")
    return cast(instruction("Ldexp", float(x), float(exponent)), inexact(x.dtype))


ldexp = ufunc("ldexp", 2, _ldexp, None)

_fraction = real_ufunc("modf", 1, lambda x: math.modf(x)[0])
_whole = real_ufunc("modf", 1, lambda x: math.modf(x)[1])
_mantissa = real_ufunc("frexp", 1, lambda x: math.frexp(x)[0])
_exponent = ufunc_of("biuf", "frexp", 1, lambda x: np.int32(math.frexp(x)[1]))


def modf(x: Any, /) -> tuple[Any, Any]:
    return force(_fraction(x)), force(_whole(x))


def frexp(x: Any, /) -> tuple[Any, Any]:
    return force(_mantissa(x)), force(_exponent(x))


def _finite(x: Any, nan: Any, posinf: Any, neginf: Any) -> Any:
    if x.dtype.kind == "c":
        real, imag = _finite(x.real, nan, posinf, neginf), _finite(x.imag, nan, posinf, neginf)
        return cast(complex(real, imag), x.dtype)
    if x.dtype.kind != "f":
        return x
    if x == math.inf:
        return np.finfo(x.dtype).max if posinf is None else cast(posinf, x.dtype)
    if x == -math.inf:
        return np.finfo(x.dtype).min if neginf is None else cast(neginf, x.dtype)
    return cast(nan, x.dtype) if is_nan(x) else x


def nan_to_num(
    x: Any, copy: Any = True, nan: Any = 0.0, posinf: Any = None, neginf: Any = None
) -> Any:
    if not copy and isinstance(x, (list, tuple)):
        raise ValueError("Unable to avoid copy while creating an array as requested.")
    x = operand(x)
    finite = ufunc("nan_to_num", 1, lambda x: _finite(x, nan, posinf, neginf), same)
    return finite(x) if copy or x.ndim == 0 else finite(x, out=x)
