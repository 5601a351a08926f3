"""Medians, quantiles and percentiles."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import cast, result_type
from xvmlib.numpy.elementwise import loosened
from xvmlib.numpy.shapes import size_of

from xvmlib.machine import is_constant, is_unrolled, refuse, routine, unrolled, wrapping, wrong_type
from xvmlib.numpy.lines import axis_last, shaped
from xvmlib.numpy.shaping.arguments import as_ints, checked_axes, checked_axis, rearranged
from xvmlib.numpy.ufuncs.loops import float_or_double

__all__ = ["median", "nanmedian", "nanpercentile", "nanquantile", "percentile", "quantile"]


def _samples(a: Any, axis: Any, keepdims: bool) -> tuple[Any, tuple[int, ...]]:
    """A copy with a sorted row for each sample, and the shape that one result for each row has."""
    if not is_constant(keepdims):
        refuse("`keepdims` must be known when compiling", "pass True or False")
    if axis is None:
        axes, moved = unrolled(a.ndim), a
    elif is_unrolled(axis):
        axes = checked_axes(axis, a.ndim)
        moved = np.moveaxis(a, axes, unrolled(a.ndim)[a.ndim - len(axes) :])
    else:
        axes, moved = (checked_axis(axis, a.ndim),), axis_last(a, axis)
    kept, reduced = moved.shape[: a.ndim - len(axes)], moved.shape[a.ndim - len(axes) :]
    rows = np.sort(moved.reshape((size_of(kept), size_of(reduced))))
    if keepdims:
        return rows, tuple(1 if k in axes else a.shape[k] for k in unrolled(a.ndim))
    return rows, kept


def _usable(line: Any, skips_nan: bool) -> Any:
    """A sorted line without its NaNs. It is empty if the result is NaN."""
    if line.dtype.kind not in "fc":
        return line
    count = line.size
    while count > 0 and np.isnan(line.at((count - 1,))):
        count -= 1
    return line[: count if skips_nan or count == line.size else 0]


@routine
def _medians(rows: Any, skips_nan: bool) -> Any:
    dtype = float_or_double(rows.dtype)
    result = new_array((len(rows),), dtype)
    for i in range(len(rows)):
        line = _usable(rows[i], skips_nan)
        if line.size == 0:
            result[i] = math.nan
            continue
        rank = (line.size - 1) // 2
        # As in any mean, the sum starts from zero, so it is never -0.0.
        total = cast(line[rank], dtype) + 0
        result[i] = total if line.size % 2 else (total + cast(line[rank + 1], dtype)) / 2
    return result


def _median(a: Any, axis: Any, keepdims: bool, skips_nan: bool) -> Any:
    rows, shape = _samples(a, axis, keepdims)
    result = shaped(_medians(rows, skips_nan), shape)
    if a.ndim < 3 or axis is None or is_unrolled(axis) and len(axis) > 1:
        return result
    # It has the layout that a sum along this axis has.
    steps = loosened(a).steps
    if not keepdims:
        steps = axis_last(loosened(a), as_ints(axis)[0]).steps[:-1]
    return rearranged(result, steps, False)


def median(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _median(np.asarray(a), axis, keepdims, False)


def nanmedian(a: Any, axis: Any = None, *, keepdims: bool = False) -> Any:
    return _median(np.asarray(a), axis, keepdims, True)


def _rank_and_fraction(count: int, q: Any, method: str) -> tuple[int, Any]:
    """The rank at or below a quantile, and how far it lies towards the next."""
    position = (count - 1) * q
    if method == "higher":
        position = np.ceil(position)
    elif method == "nearest":
        position = np.rint(position)
    elif method == "midpoint":
        position = 0.5 * (np.floor(position) + np.ceil(position))
    return min(int(position), count - 1), position - np.floor(position)


def _between(low: Any, high: Any, fraction: Any, dtype: Any) -> Any:
    """Interpolates from the nearer end, so that both ends are exact."""
    with wrapping():
        span = cast(high - low, dtype)
    if fraction < 0.5:
        return cast(low, dtype) + span * cast(fraction, dtype)
    return cast(high, dtype) - span * cast(1 - fraction, dtype)


@routine
def _quantiles(rows: Any, levels: Any, method: str, dtype: Any, skips_nan: bool) -> Any:
    result = new_array((levels.size, len(rows)), dtype)
    for i in range(len(rows)):
        line = _usable(rows[i], skips_nan)
        for j in range(levels.size):
            if line.size == 0:
                if dtype.kind != "f" or (rows.size == 0 and not skips_nan):
                    raise IndexError("index -1 is out of bounds for axis 0 with size 0")
                result[j, i] = math.nan
                continue
            rank, fraction = _rank_and_fraction(line.size, levels[j], method)
            if method in ("linear", "midpoint"):
                high = line[min(rank + 1, line.size - 1)]
                result[j, i] = _between(line[rank], high, fraction, dtype)
            else:
                result[j, i] = line[rank]
    return result


def _quantile(
    a: Any, q: Any, whole: int, axis: Any, method: str, keepdims: bool, skips_nan: bool
) -> Any:
    """`whole` is the `q` of the greatest element: 1 or 100."""
    if not isinstance(a, np.ndarray):
        return _quantile(np.asarray(a), q, whole, axis, method, keepdims, skips_nan)
    given = asarray(q)
    if a.dtype.kind == "c":
        wrong_type("a must be an array of real numbers")
    if method not in ("linear", "lower", "higher", "midpoint", "nearest"):
        refuse(
            "this method of estimating a quantile is not supported",
            "use 'linear', 'lower', 'higher', 'midpoint' or 'nearest'",
        )
    levels = np.ravel(given) / whole
    if not np.all((levels >= 0) & (levels <= 1)):
        if whole == 1:
            raise ValueError("Quantiles must be in the range [0, 1]")
        raise ValueError("Percentiles must be in the range [0, 100]")
    if method == "linear" and whole == 1 and given.dtype.kind != "f":
        method = "lower"
    if method not in ("linear", "midpoint"):
        dtype = a.dtype
    elif a.dtype.kind == "b":
        wrong_type("numpy boolean subtract, the `-` operator, is not supported")
    elif given.ndim == 0 and not isinstance(q, np.generic):
        dtype = float_or_double(a.dtype)
    else:
        dtype = result_type(a.dtype, levels.dtype)
    rows, shape = _samples(a, axis, keepdims)
    if skips_nan and given.ndim > 0 and a.size == 0:
        raise ValueError("an empty array has no quantiles")
    results = _quantiles(rows, levels, method, dtype, skips_nan)
    # NumPy's function for NaNs works line by line, and so keeps each line's results together.
    return shaped(asarray(results, order="F") if skips_nan and axis is not None else results, given.shape + shape)


def quantile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return _quantile(a, q, 1, axis, method, keepdims, False)


def percentile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return _quantile(a, q, 100, axis, method, keepdims, False)


def nanquantile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return _quantile(a, q, 1, axis, method, keepdims, True)


def nanpercentile(
    a: Any, q: Any, axis: Any = None, *, method: str = "linear", keepdims: bool = False
) -> Any:
    return _quantile(a, q, 100, axis, method, keepdims, True)
