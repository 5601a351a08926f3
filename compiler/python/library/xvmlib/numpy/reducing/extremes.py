"""The least and the greatest elements, and where they lie."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray, operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.shapes import indexes

from xvmlib import math
from xvmlib.machine import lazy, wrong_type
from xvmlib.numpy.reducing.axes import (
    check_not_empty,
    count_of,
    delivered,
    fold,
    masked,
    one_by_one,
    over_axes,
)
from xvmlib.numpy.reducing.sums import without_nan
from xvmlib.numpy.ufuncs.choosing import extreme
from xvmlib.numpy.ufuncs.loops import is_nan

__all__ = [
    "amax",
    "amin",
    "argmax",
    "argmin",
    "max",
    "min",
    "nanargmax",
    "nanargmin",
    "nanmax",
    "nanmin",
    "ptp",
]


def _worst(dtype: Any, is_max: bool) -> Any:
    """The value that every other one beats."""
    if dtype.kind in "fc":
        far = -math.inf if is_max else math.inf
        return cast(complex(far, far) if dtype.kind == "c" else far, dtype)
    least = cast(np.iinfo(dtype).min if dtype.kind == "i" else 0, dtype)
    return least if is_max else ~least


@lazy
def extreme_of(a: Any, axis: Any, keepdims: Any, initial: Any, where: Any, name: str) -> Any:
    """Reduces as the ufunc of that name does."""
    a = operand(a)
    dtype = a.dtype
    is_max = "max" in name
    skips_nan = name in ("fmax", "fmin") and dtype.kind in "fc"
    neutral = cast(math.nan, dtype) if skips_nan else _worst(dtype, is_max)
    start = neutral if initial is None else dtype.type(initial)
    if where is not None and initial is None:
        raise ValueError(
            f"reduction operation '{name}' does not have an identity, "
            "so to use a where mask one has to specify 'initial'"
        )

    def step(best: Any, x: Any) -> Any:
        if skips_nan:
            return np.fmax(best, x) if is_max else np.fmin(best, x)
        return extreme("Max" if is_max else "Min", best, x)

    @lazy
    def body(a: Any, reduced: tuple[bool, ...], keepdims: Any) -> Any:
        if initial is None:
            check_not_empty(a, reduced, name)
        return fold(a, reduced, keepdims, start, step)

    return over_axes(masked(a, where, neutral), axis, keepdims, body)


def _reduction(name: str) -> Any:
    @lazy
    def reduction(
        a: Any,
        axis: Any = None,
        out: Any = None,
        keepdims: Any = False,
        initial: Any = None,
        where: Any = None,
    ) -> Any:
        return delivered(extreme_of(a, axis, keepdims, initial, where, name), out)

    return reduction


max = _reduction("maximum")
min = _reduction("minimum")
nanmax = _reduction("fmax")
nanmin = _reduction("fmin")
amax = max
amin = min


def ptp(a: Any, axis: Any = None, out: Any = None, keepdims: Any = False) -> Any:
    greatest, least = max(a, axis, keepdims=keepdims), min(a, axis, keepdims=keepdims)
    return np.subtract(greatest, least, out=out)


@lazy
def _position(a: Any, axis: Any, keepdims: Any, name: str) -> Any:
    if isinstance(axis, tuple):
        wrong_type("'tuple' object cannot be interpreted as an integer", "give one axis, or none")
    a = operand(a)
    worst = _worst(a.dtype, name == "argmax")

    def result(item: Any, shape: tuple[int, ...]) -> int:
        best = worst
        found = 0
        for position, index in enumerate(indexes(shape)):
            x = item(index)
            if is_nan(x):
                return position
            if x > best if name == "argmax" else x < best:
                best, found = x, position
        return found

    @lazy
    def body(a: Any, reduced: tuple[bool, ...], keepdims: Any) -> Any:
        if count_of(a, reduced) == 0:
            raise ValueError(f"attempt to get {name} of an empty sequence")
        found = one_by_one(a, reduced, keepdims, np.dtype(np.int64), result)
        # Unlike other reductions, NumPy's does not follow the operand's order.
        return np.ascontiguousarray(found) if found.ndim > 1 else found

    return over_axes(a, axis, keepdims, body)


@lazy
def argmax(a: Any, axis: Any = None, out: Any = None, *, keepdims: Any = False) -> Any:
    return delivered(_position(a, axis, keepdims, "argmax"), out)


@lazy
def argmin(a: Any, axis: Any = None, out: Any = None, *, keepdims: Any = False) -> Any:
    return delivered(_position(a, axis, keepdims, "argmin"), out)


def _check_some_number(a: Any, axis: Any) -> None:
    if a.size > 0 and np.any(np.all(np.isnan(a), axis)):
        raise ValueError("All-NaN slice encountered")


def nanargmax(a: Any, axis: Any = None, out: Any = None, *, keepdims: Any = False) -> Any:
    a = asarray(a)
    _check_some_number(a, axis)
    return argmax(without_nan(a, -math.inf), axis, out, keepdims=keepdims)


def nanargmin(a: Any, axis: Any = None, out: Any = None, *, keepdims: Any = False) -> Any:
    a = asarray(a)
    _check_some_number(a, axis)
    return argmin(without_nan(a, math.inf), axis, out, keepdims=keepdims)
