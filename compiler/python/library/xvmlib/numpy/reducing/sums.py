"""Sums, products, counts, `any` and `all`."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import elementwise
from xvmlib.numpy.shapes import indexes

from xvmlib import math
from xvmlib.machine import lazy, wrapping
from xvmlib.numpy.reducing.axes import delivered, fold, folded, in_order, masked, over_axes
from xvmlib.numpy.ufuncs.loops import is_nan

__all__ = ["all", "any", "count_nonzero", "nanprod", "nansum", "prod", "sum"]

# So many numbers are added plainly, before their sum joins a compensated total.
_GROUP = 16
_LONG_ROW = 128


def total_type(own: Any, dtype: Any) -> Any:
    """NumPy adds and multiplies integers in 64 bits, unless it is given a type."""
    if dtype is not None:
        return np.dtype(dtype)
    return own if own.kind in "fc" else np.dtype(np.uint64 if own.kind == "u" else np.int64)


def plus(x: Any, y: Any) -> Any:
    with wrapping():
        return x + y


def times(x: Any, y: Any) -> Any:
    with wrapping():
        return x * y


def _compensated(total: Any, error: Any, x: Any) -> tuple[Any, Any]:
    """Knuth's exact addition."""
    new = total + x
    added = new - total
    return new, error + ((total - (new - added)) + (x - added))


def _corrected(total: Any, error: Any) -> Any:
    if total.dtype.kind == "c":
        real, imag = _corrected(total.real, error.real), _corrected(total.imag, error.imag)
        return np.complex128(complex(real, imag))
    return total + error if math.isfinite(error) else total


def _row_sum(item: Any, row: tuple[int, ...], length: int, zero: Any) -> Any:
    total = zero
    done = 0
    if length >= _LONG_ROW:
        # A group takes numbers that lie far apart, so that neighbouring groups fill a SIMD vector.
        groups = length // _GROUP
        error = zero
        for first in range(groups):
            group = zero
            for k in range(_GROUP):
                group += item(row + (first + k * groups,))
            total, error = _compensated(total, error, group)
        total = _corrected(total, error)
        done = groups * _GROUP
    for k in range(done, length):
        total += item(row + (k,))
    return total


def _accurate_sum(item: Any, shape: tuple[int, ...], zero: Any) -> Any:
    if len(shape) == 1:
        return _row_sum(item, (), shape[0], zero)
    total = error = zero
    for row in indexes(shape[:-1]):
        total, error = _compensated(total, error, _row_sum(item, row, shape[-1], zero))
    return _corrected(total, error)


@lazy
def wide_sum(a: Any, reduced: tuple[bool, ...], keepdims: Any, dtype: Any) -> Any:
    """The sum of the elements as `dtype`, but in double precision if that is inexact."""
    terms = elementwise(lambda x: cast(x, dtype), a)
    if dtype.kind not in "fc":
        return fold(terms, reduced, keepdims, cast(0, dtype), plus)
    zero = cast(0, np.result_type(dtype, np.float64))

    def result(item: Any, shape: tuple[int, ...]) -> Any:
        # Across rows NumPy adds in order.
        if True not in reduced or (not reduced[-1] and a.shape[-1] > 1):
            return in_order(item, shape, zero, plus)
        return _accurate_sum(item, shape, zero)

    return fold(terms, reduced, keepdims, zero, plus, result, True)


@lazy
def sum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = None,
) -> Any:
    a = masked(operand(a), where, 0)
    dtype = total_type(a.dtype, dtype)

    @lazy
    def body(a: Any, reduced: tuple[bool, ...], keepdims: Any) -> Any:
        total = wide_sum(a, reduced, keepdims, dtype)
        return total if total.dtype == dtype else total.astype(dtype)

    total = over_axes(a, axis, keepdims, body)
    return delivered(total if initial is None else np.add(dtype.type(initial), total), out)


@lazy
def prod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = 1,
    where: Any = None,
) -> Any:
    a = masked(operand(a), where, 1)
    dtype = total_type(a.dtype, dtype)
    start = dtype.type(initial)
    return delivered(folded(a, axis, keepdims, start, lambda p, x: times(p, cast(x, dtype))), out)


@lazy
def without_nan(a: Any, filler: Any) -> Any:
    a = operand(a)
    if a.dtype.kind not in "fc":
        return a
    return elementwise(lambda x: cast(filler, x.dtype) if is_nan(x) else x, a)


@lazy
def nansum(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = None,
    where: Any = None,
) -> Any:
    return sum(without_nan(a, 0), axis, dtype, out, keepdims, initial, where)


@lazy
def nanprod(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    initial: Any = 1,
    where: Any = None,
) -> Any:
    return prod(without_nan(a, 1), axis, dtype, out, keepdims, initial, where)


@lazy
def count_nonzero(a: Any, axis: Any = None, *, keepdims: Any = False) -> Any:
    return sum(elementwise(lambda x: np.bool_(x), operand(a)), axis, keepdims=keepdims)


@lazy
def _search(a: Any, axis: Any, keepdims: Any, wanted: bool) -> Any:
    """Gives `wanted` if that is the truth of some element."""

    def step(so_far: Any, x: Any) -> Any:
        return so_far | np.bool_(x) if wanted else so_far & np.bool_(x)

    def result(item: Any, shape: tuple[int, ...]) -> bool:
        for index in indexes(shape):
            if bool(item(index)) == wanted:
                return wanted
        return not wanted

    return folded(a, axis, keepdims, np.bool_(not wanted), step, result)


@lazy
def any(
    a: Any, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = None
) -> Any:
    return delivered(_search(masked(operand(a), where, 0), axis, keepdims, True), out)


@lazy
def all(
    a: Any, axis: Any = None, out: Any = None, keepdims: Any = False, *, where: Any = None
) -> Any:
    return delivered(_search(masked(operand(a), where, 1), axis, keepdims, False), out)
