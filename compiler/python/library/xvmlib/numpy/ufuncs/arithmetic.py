"""The arithmetic ufuncs."""

from typing import Any

import numpy as np
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import ufunc

from xvmlib import math
from xvmlib.machine import (
    force,
    instruction,
    is_constant,
    lazy,
    raw,
    refuse,
    type_name,
    typed,
    wrong_type,
)
from xvmlib.numpy.ufuncs.loops import float_or_double, numeric, same, ufunc_of
from xvmlib.numpy.ufuncs.transcendental import sqrt

__all__ = [
    "absolute",
    "add",
    "divide",
    "divmod",
    "float_power",
    "floor_divide",
    "fmod",
    "gcd",
    "lcm",
    "mod",
    "multiply",
    "negative",
    "positive",
    "pow",
    "power",
    "reciprocal",
    "remainder",
    "sign",
    "square",
    "subtract",
    "true_divide",
]


def _subtractable(dtype: Any) -> Any:
    if dtype.kind == "b":
        wrong_type("numpy boolean `-` is not supported", "use `^` to subtract and `~` to negate")
    return dtype


def _fmod(x: Any, y: Any) -> Any:
    if x.dtype.kind == "u":
        return x % y
    if x.dtype.kind == "i" and y == 0:
        return y
    return cast(instruction("Mod", raw(x), raw(y)), x.dtype)


def _absolute(x: Any) -> Any:
    if x.dtype.kind != "c":
        return abs(x)
    real, imag = float(x.real), float(x.imag)
    squares = real * real + imag * imag
    # `Hypot` is several times slower, and is needed only if the squares overflow or lose digits.
    is_plain = (1e-280 < squares) & (squares < math.inf) | (real == 0.0) & (imag == 0.0)
    return cast(instruction("Sqrt", squares), x.real.dtype) if is_plain else abs(x)


def _reciprocal(x: Any) -> Any:
    if x.dtype.kind in "iu":
        refuse("np.reciprocal of integers is not supported", "write 1 / x")
    if x.dtype.kind == "f":
        return 1.0 / x
    if abs(x.imag) <= abs(x.real):
        ratio = x.imag / x.real
        divisor = x.real + x.imag * ratio
        return cast(complex(1.0 / divisor, -ratio / divisor), x.dtype)
    ratio = x.real / x.imag
    divisor = x.real * ratio + x.imag
    return cast(complex(ratio / divisor, -1.0 / divisor), x.dtype)


def _sign(x: Any) -> Any:
    if x.dtype.kind != "c":
        return cast(1, x.dtype) if x > 0 else cast(-1, x.dtype) if x < 0 else abs(x)
    if x == 0.0:
        return cast(0.0, x.dtype)
    if math.isinf(x.real):
        if math.isinf(x.imag):
            return cast(complex(math.nan, math.nan), x.dtype)
        return cast(math.copysign(1.0, x.real), x.dtype)
    if math.isinf(x.imag):
        return cast(complex(0.0, math.copysign(1.0, x.imag)), x.dtype)
    return cast(complex(x.real / abs(x), x.imag / abs(x)), x.dtype)


def _gcd(x: Any, y: Any) -> Any:
    a, b = raw(abs(x)), raw(abs(y))
    if x.dtype.kind == "i":
        # The magnitude of the least integer fits only as an unsigned number.
        a, b = raw(abs(np.int64(x))), raw(abs(np.int64(y)))
    while b != 0:
        a, b = b, instruction("ModUnsigned", a, b)
    return cast(typed("uint64", a), x.dtype)


def _lcm(x: Any, y: Any) -> Any:
    return abs(x // _gcd(x, y)) * abs(y)


add = ufunc("add", 2, lambda x, y: x + y, same)
subtract = ufunc("subtract", 2, lambda x, y: x - y, _subtractable)
multiply = ufunc("multiply", 2, lambda x, y: x * y, same)
divide = ufunc("divide", 2, lambda x, y: x / y, float_or_double)
floor_divide = ufunc_of("biuf", "floor_divide", 2, lambda x, y: x // y, numeric)
remainder = ufunc_of("biuf", "remainder", 2, lambda x, y: x % y, numeric)
fmod = ufunc_of("biuf", "fmod", 2, _fmod, numeric)
negative = ufunc("negative", 1, lambda x: -x, _subtractable)
positive = ufunc_of("iufc", "positive", 1, lambda x: x)
absolute = ufunc("absolute", 1, _absolute, same)
square = ufunc("square", 1, lambda x: x * x, numeric)
reciprocal = ufunc("reciprocal", 1, _reciprocal, numeric)
sign = ufunc_of("iufc", "sign", 1, _sign)
gcd = ufunc_of("iu", "gcd", 2, _gcd)
lcm = ufunc_of("iu", "lcm", 2, _lcm)
true_divide = divide
mod = remainder


def divmod(x1: Any, x2: Any, /) -> tuple[Any, Any]:
    return force(floor_divide(x1, x2)), force(remainder(x1, x2))


def _power(x: Any, y: Any) -> Any:
    if is_constant(y) and y == 2:
        return x * x
    if x.dtype.kind == "f" and is_constant(y) and y == -1:
        return 1.0 / x
    return x**y


def _power_by_scalar(x: Any, y: Any) -> Any:
    """A square root differs from the power at minus infinity and minus zero."""
    return sqrt(x) if x.dtype.kind == "f" and y == 0.5 else _power(x, y)


class _Power(ufunc):
    @lazy
    def __call__(self, *args: Any, **options: Any) -> Any:
        is_scalar = len(args) > 1 and np.isscalar(args[1])
        return ufunc("power", 2, _power_by_scalar if is_scalar else _power, numeric)(*args, **options)


power = _Power("power", 2, _power, numeric)
float_power = ufunc("float_power", 2, _power, lambda dtype: np.result_type(dtype, np.float64))
pow = power


@lazy
def power_operator(a: Any, b: Any) -> Any:
    if np.isscalar(b) and is_constant(b):
        if type_name(b) == "int" and b == 2:
            return square(a)
        if type_name(b) == "int" and b == -1 and a.dtype.kind == "c":
            return reciprocal(a)
        if type_name(b) == "float" and b == 0.5 and a.dtype.kind == "c":
            return sqrt(a)
    return power(a, b)
