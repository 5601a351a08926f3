"""The functions that choose each element from one of their operands."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import elementwise, ufunc

from xvmlib.machine import (
    instruction,
    is_unrolled,
    lazy,
    raw,
    refuse,
    type_name,
    typed,
    unrolled,
    wrong_type,
)
from xvmlib.numpy.ufuncs.loops import is_nan, same, weak_operand

__all__ = ["clip", "fmax", "fmin", "maximum", "minimum", "select"]


def extreme(operation: str, x: Any, y: Any) -> Any:
    """The `Max` or `Min` of two scalars of one type. A NaN wins."""
    if x.dtype.kind != "c" and x.dtype != np.uint64:
        return typed(x.dtype.name, instruction(operation, raw(x), raw(y)))
    if is_nan(x) or is_nan(y):
        return x if is_nan(x) else y
    return x if (x >= y if operation == "Max" else x <= y) else y


def _second_if_equal(operation: str, x: Any, y: Any) -> Any:
    """NumPy's choice between zeros of different signs."""
    return y if x.dtype.kind == "f" and x == y else extreme(operation, x, y)


def _without_nan(operation: str, x: Any, y: Any) -> Any:
    return x if is_nan(y) else y if is_nan(x) else extreme(operation, x, y)


maximum = ufunc("maximum", 2, lambda x, y: _second_if_equal("Max", x, y), same)
minimum = ufunc("minimum", 2, lambda x, y: _second_if_equal("Min", x, y), same)
fmax = ufunc("fmax", 2, lambda x, y: _without_nan("Max", x, y), same)
fmin = ufunc("fmin", 2, lambda x, y: _without_nan("Min", x, y), same)


@lazy
def _bound(a: Any, bound: Any, operation: str) -> Any:
    """A Python int that lies beyond the array's type clips nothing, and is no error."""
    if bound is None:
        return None
    if type_name(bound) != "int" or a.dtype.kind not in "iu":
        return weak_operand(bound)
    if operation == "Max":
        return instruction("Max", bound, int(np.iinfo(a.dtype).min))
    return bound if a.dtype.itemsize == 8 else instruction("Min", bound, int(np.iinfo(a.dtype).max))


@lazy
def clip(
    a: Any,
    a_min: Any = None,
    a_max: Any = None,
    out: Any = None,
    *,
    min: Any = None,
    max: Any = None,
) -> Any:
    if (a_min is not None or a_max is not None) and (min is not None or max is not None):
        wrong_type("clip() takes either `a_min` and `a_max`, or `min` and `max`")
    a = operand(a)
    low = _bound(a, min if a_min is None else a_min, "Max")
    high = _bound(a, max if a_max is None else a_max, "Min")
    if low is None:
        return np.positive(a, out=out) if high is None else minimum(a, high, out=out)
    if high is None:
        return maximum(a, low, out=out)
    dtype = np.result_type(a, low, high)
    low, high = _typed(low, dtype), _typed(high, dtype)
    # Between scalar bounds NumPy keeps the sign of a zero.
    if dtype.kind == "f" and low.ndim == 0 and high.ndim == 0:
        return minimum(high, maximum(low, a, dtype=dtype), out=out)
    return minimum(maximum(a, low, dtype=dtype), high, out=out)


@lazy
def _typed(bound: Any, dtype: Any) -> Any:
    return dtype.type(bound) if np.isscalar(bound) else bound


@lazy
def where(condition: Any, x: Any = None, y: Any = None, /) -> Any:
    if x is None and y is None:
        return np.nonzero(condition)
    if x is None or y is None:
        wrong_type("either both or neither of x and y should be given")

    def kernel(holds: Any, x: Any, y: Any) -> Any:
        dtype = np.result_type(x, y)
        return cast(x, dtype) if holds else cast(y, dtype)

    return elementwise(kernel, operand(condition), weak_operand(x), weak_operand(y))


def select(condlist: Any, choicelist: Any, default: Any = 0) -> Any:
    if not (is_unrolled(condlist) and is_unrolled(choicelist)):
        refuse(
            "np.select needs to know the number of cases when compiling",
            "write the lists out in the call, or make them tuples",
        )
    count = len(condlist)
    if count != len(choicelist):
        raise ValueError("list of cases must be same length as list of conditions")
    if count == 0:
        raise ValueError("select with an empty condition list is not possible")
    conditions = tuple(operand(condition) for condition in condlist)
    for k, condition in enumerate(conditions):
        if condition.dtype.kind != "b":
            wrong_type(f"invalid entry {k} in condlist: should be boolean ndarray")

    def kernel(*values: Any) -> Any:
        dtype = np.result_type(*values[count:])
        chosen = cast(values[-1], dtype)
        for k in reversed(unrolled(count)):
            if values[k]:
                chosen = cast(values[count + k], dtype)
        return chosen

    choices = tuple(weak_operand(choice) for choice in choicelist)
    return np.asarray(elementwise(kernel, *conditions, *choices, weak_operand(default)), order="C")
