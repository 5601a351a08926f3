"""Means and variances."""

from typing import Any

import numpy as np
from xvmlib.numpy.converting import asarray, operand
from xvmlib.numpy.dtypes import cast
from xvmlib.numpy.elementwise import elementwise
from xvmlib.numpy.shapes import replaced, static_axis

from xvmlib import math
from xvmlib.machine import force, lazy, refuse, wrong_type
from xvmlib.numpy.reducing.axes import count_of, delivered, mask_for, masked, over_axes
from xvmlib.numpy.reducing.sums import wide_sum
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["average", "mean", "nanmean", "nanstd", "nanvar", "std", "var"]


def _mean_type(own: Any, dtype: Any) -> Any:
    return float_or_double(own) if dtype is None else np.dtype(dtype)


@lazy
def _count(a: Any, reduced: tuple[bool, ...], keepdims: Any, where: Any) -> Any:
    if where is None:
        return count_of(a, reduced)
    return wide_sum(mask_for(a, where), reduced, keepdims, np.dtype(np.int64))


def _divided(total: Any, count: Any, dtype: Any) -> Any:
    return force(
        elementwise(lambda x, n: cast(cast(x, dtype) / np.float64(n), dtype), total, count)
    )


@lazy
def _mean(a: Any, reduced: tuple[bool, ...], keepdims: Any, dtype: Any, where: Any) -> Any:
    total = wide_sum(masked(a, where, 0), reduced, keepdims, dtype)
    return _divided(total, _count(a, reduced, keepdims, where), dtype)


@lazy
def mean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    *,
    where: Any = None,
) -> Any:
    a = operand(a)
    dtype = _mean_type(a.dtype, dtype)

    @lazy
    def body(a: Any, reduced: tuple[bool, ...], keepdims: Any) -> Any:
        return _mean(a, reduced, keepdims, dtype, where)

    return delivered(over_axes(a, axis, keepdims, body), out)


def _squared_distance(x: Any, y: Any) -> Any:
    gap = x - y
    return gap.real * gap.real + gap.imag * gap.imag if gap.dtype.kind == "c" else gap * gap


def _variance(a: Any, axis: Any, dtype: Any, ddof: Any, keepdims: Any, where: Any) -> Any:
    mean_type = _mean_type(a.dtype, dtype)
    if mean_type.kind not in "fc":
        refuse("a variance in integers is not supported", "leave out dtype")
    result_type = cast(0, mean_type).real.dtype if dtype is None else mean_type

    def body(a: Any, reduced: tuple[bool, ...], keepdims: Any) -> Any:
        centre = _mean(a, reduced, False in reduced, mean_type, where)
        total = wide_sum(
            masked(elementwise(_squared_distance, a, centre), where, 0),
            reduced,
            keepdims,
            result_type,
        )
        freedom = np.maximum(_count(a, reduced, keepdims, where) - ddof, 0)
        return _divided(total, freedom, result_type)

    return over_axes(a, axis, keepdims, body)


def _nan_variance(a: Any, axis: Any, dtype: Any, ddof: Any, keepdims: Any, where: Any) -> Any:
    if a.dtype.kind not in "fc":
        return _variance(a, axis, dtype, ddof, keepdims, where)
    where = _numbers(a, where)
    variance = _variance(a, axis, dtype, ddof, keepdims, where)
    return asarray(np.where(np.sum(where, axis, keepdims=keepdims) > ddof, variance, math.nan))


def _spread(variance: Any, takes_root: bool) -> Any:
    def spread(
        a: Any,
        axis: Any = None,
        dtype: Any = None,
        out: Any = None,
        ddof: Any = 0,
        keepdims: Any = False,
        *,
        where: Any = None,
    ) -> Any:
        result = variance(asarray(a), axis, dtype, ddof, keepdims, where)
        return delivered(np.sqrt(result) if takes_root else result, out)

    return spread


var = _spread(_variance, False)
std = _spread(_variance, True)
nanvar = _spread(_nan_variance, False)
nanstd = _spread(_nan_variance, True)


def _numbers(a: Any, where: Any) -> Any:
    return force(~np.isnan(a) if where is None else ~np.isnan(a) & mask_for(a, where))


def nanmean(
    a: Any,
    axis: Any = None,
    dtype: Any = None,
    out: Any = None,
    keepdims: Any = False,
    *,
    where: Any = None,
) -> Any:
    a = asarray(a)
    if a.dtype.kind in "fc":
        if dtype is not None and np.dtype(dtype).kind not in "fc":
            wrong_type("If a is inexact, then dtype must be inexact")
        where = _numbers(a, where)
    return mean(a, axis, dtype, out, keepdims, where=where)


def _aligned(weights: Any, a: Any, axis: Any) -> Any:
    """The weights, with the array's number of axes."""
    if weights.ndim == a.ndim and (axis is None or a.ndim > 1):
        if weights.shape != a.shape:
            if axis is None:
                raise TypeError("Axis must be specified when shapes of a and weights differ.")
            raise ValueError(_MISMATCH)
        return weights
    if axis is None:
        wrong_type("Axis must be specified when shapes of a and weights differ.")
    if isinstance(axis, tuple):
        refuse("weights for several axes must have the array's shape", "use np.broadcast_to")

    def along(axis: int) -> Any:
        if weights.ndim != 1 or weights.size != a.shape[axis]:
            raise ValueError(_MISMATCH)
        return weights.reshape(replaced((1,) * a.ndim, axis, weights.size))

    return static_axis(axis, a.ndim, along)


_MISMATCH = "Shape of weights must be consistent with shape of a along specified axis."


def average(
    a: Any, axis: Any = None, weights: Any = None, returned: Any = False, *, keepdims: Any = False
) -> Any:
    a = asarray(a)
    if weights is None:
        result = mean(a, axis, keepdims=keepdims)
        weight = cast(a.size / result.size, result.dtype)
    else:
        weights = _aligned(asarray(weights), a, axis)
        dtype = np.result_type(float_or_double(a.dtype), weights.dtype)
        weight = np.sum(weights, axis, dtype, keepdims=keepdims)
        if np.any(weight == 0.0):
            raise ZeroDivisionError("Weights sum to zero, can't be normalized")
        result = np.sum(np.multiply(a, weights, dtype=dtype), axis, keepdims=keepdims) / weight
    if not returned:
        return result
    return result, weight if result.ndim == 0 else np.broadcast_to(weight, result.shape).copy()
