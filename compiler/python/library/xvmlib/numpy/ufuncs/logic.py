"""The comparing, logical and bit ufuncs, and comparisons of whole arrays."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import elementwise, ufunc

from xvmlib.machine import instruction, lazy, raw
from xvmlib.numpy.ufuncs.loops import is_nan, numeric, ufunc_of, weak_operand

__all__ = [
    "allclose",
    "array_equal",
    "bitwise_and",
    "bitwise_count",
    "bitwise_invert",
    "bitwise_left_shift",
    "bitwise_not",
    "bitwise_or",
    "bitwise_right_shift",
    "bitwise_xor",
    "equal",
    "greater",
    "greater_equal",
    "invert",
    "isclose",
    "left_shift",
    "less",
    "less_equal",
    "logical_and",
    "logical_not",
    "logical_or",
    "logical_xor",
    "not_equal",
    "right_shift",
]


def _comparing(name: str, holds: Any) -> Any:
    def kernel(x: Any, y: Any) -> Any:
        # Python's own numbers compare by other rules than NumPy's.
        if not isinstance(x, np.generic) and not isinstance(y, np.generic):
            return holds(operand(x), operand(y))
        if name != "not_equal" and np.result_type(x, y).kind == "c":
            # Unlike the operators on scalars, it lets no real part decide beside a NaN.
            return np.bool_(holds(x, y)) & ~np.isnan(x) & ~np.isnan(y)
        return np.bool_(holds(x, y))

    return ufunc(name, 2, kernel, None)


less = _comparing("less", lambda x, y: x < y)
less_equal = _comparing("less_equal", lambda x, y: x <= y)
greater = _comparing("greater", lambda x, y: x > y)
greater_equal = _comparing("greater_equal", lambda x, y: x >= y)
equal = _comparing("equal", lambda x, y: x == y)
not_equal = _comparing("not_equal", lambda x, y: x != y)

logical_and = ufunc("logical_and", 2, lambda x, y: np.bool_(x) & np.bool_(y), None)
logical_or = ufunc("logical_or", 2, lambda x, y: np.bool_(x) | np.bool_(y), None)
logical_xor = ufunc("logical_xor", 2, lambda x, y: np.bool_(x) ^ np.bool_(y), None)
logical_not = ufunc("logical_not", 1, lambda x: ~np.bool_(x), None)


def _count_bits(x: Any) -> Any:
    bits = raw(abs(cast(x, np.dtype(np.int64))) if x.dtype.kind == "i" else x)
    count = 0
    while bits != 0:
        bits &= instruction("WrappingSub", bits, 1)
        count += 1
    return np.uint8(count)


bitwise_and = ufunc_of("biu", "bitwise_and", 2, lambda x, y: x & y)
bitwise_or = ufunc_of("biu", "bitwise_or", 2, lambda x, y: x | y)
bitwise_xor = ufunc_of("biu", "bitwise_xor", 2, lambda x, y: x ^ y)
invert = ufunc_of("biu", "invert", 1, lambda x: ~x)
left_shift = ufunc_of("biu", "left_shift", 2, lambda x, y: x << y, numeric)
right_shift = ufunc_of("biu", "right_shift", 2, lambda x, y: x >> y, numeric)
bitwise_count = ufunc_of("biu", "bitwise_count", 1, _count_bits, numeric)
bitwise_not = invert
bitwise_invert = invert
bitwise_left_shift = left_shift
bitwise_right_shift = right_shift


@lazy
def isclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: Any = False) -> Any:
    def kernel(x: Any, y: Any, rtol: Any, atol: Any) -> Any:
        if not isinstance(y, (complex, np.complexfloating)):
            y = y * 1.0
        is_near = less_equal(abs(x - y), atol + rtol * abs(y)) & np.isfinite(y)
        return is_near | equal(x, y) | (np.bool_(equal_nan) & np.isnan(x) & np.isnan(y))

    return elementwise(
        kernel, weak_operand(a), weak_operand(b), weak_operand(rtol), weak_operand(atol)
    )


@lazy
def allclose(a: Any, b: Any, rtol: Any = 1e-05, atol: Any = 1e-08, equal_nan: Any = False) -> bool:
    return bool(np.all(isclose(a, b, rtol, atol, equal_nan)))


@lazy
def array_equal(a1: Any, a2: Any, equal_nan: Any = False) -> bool:
    a1, a2 = operand(a1), operand(a2)
    if a1.ndim != a2.ndim or a1.shape != a2.shape:
        return False
    if equal_nan:
        return bool(np.all(elementwise(lambda x, y: (x == y) | (is_nan(x) & is_nan(y)), a1, a2)))
    return bool(np.all(equal(a1, a2)))
