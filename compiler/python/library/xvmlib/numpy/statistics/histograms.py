"""Histograms."""

import math
from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import cast, result_type

from xvmlib.machine import is_unrolled, refuse, routine, wrapping, wrong_type
from xvmlib.numpy.products import accumulator_type
from xvmlib.numpy.searching.locating import as_vector, insertion_point
from xvmlib.numpy.shaping.arguments import is_int

__all__ = ["histogram", "histogram2d", "histogram_bin_edges"]


def _data(a: Any) -> Any:
    data = np.ravel(a)
    if data.dtype.kind == "c":
        refuse("a histogram of complex numbers is not supported", "take `.real` or `np.abs`")
    return data.astype(np.uint8) if data.dtype.kind == "b" else data


def _as_float(x: Any) -> Any:
    """A Python number stays one, so that it takes the precision of the data."""
    if not isinstance(x, np.generic):
        return float(x)
    return x if x.dtype.kind == "f" else np.float64(x)


def _outer_edges(data: Any, limits: Any) -> tuple[Any, Any]:
    if limits is not None:
        first, last = limits
        if first > last:
            raise ValueError("max must be larger than min in range parameter.")
        if not (math.isfinite(first) and math.isfinite(last)):
            raise ValueError(f"supplied range of [{first}, {last}] is not finite")
    elif data.size == 0:
        first, last = cast(0, data.dtype), cast(1, data.dtype)
    else:
        first, last = data.min(), data.max()
        if not (math.isfinite(first) and math.isfinite(last)):
            raise ValueError(f"autodetected range of [{first}, {last}] is not finite")
    first, last = _as_float(first), _as_float(last)
    return (first - 0.5, last + 0.5) if first == last else (first, last)


def _bin_width(data: Any, rule: str) -> Any:
    n = data.size
    span = _as_float(data.max()) - _as_float(data.min())
    if rule == "sqrt":
        return span / np.sqrt(n)
    if rule == "sturges":
        return span / (np.log2(n) + 1.0)
    if rule == "rice":
        return span / (2.0 * n ** (1.0 / 3))
    if rule == "scott":
        return (24.0 * math.pi**0.5 / n) ** (1.0 / 3) * np.std(data)
    if rule == "fd":
        quartiles = np.percentile(data, [25, 75])
        return 2.0 * (quartiles[1] - quartiles[0]) * n ** (-1.0 / 3)
    if rule == "auto":
        robust = max(_bin_width(data, "fd"), _bin_width(data, "sqrt") / 2)
        return min(robust, _bin_width(data, "sturges"))
    refuse("this estimator of `bins` is not supported", "use 'auto', or give a count")


def _estimated_count(data: Any, first: Any, last: Any, rule: str) -> int:
    inside = data[(data >= first) & (data <= last)]
    if inside.size == 0:
        return 1
    width = _bin_width(inside, rule)
    if width == 0:
        return 1
    return math.ceil((last - first) / (width if data.dtype.kind == "f" else max(width, 1.0)))


def _checked_count(bins: Any) -> int:
    if not is_int(bins):
        wrong_type("`bins` must be an integer, a string, or an array")
    if bins < 1:
        raise ValueError("`bins` must be positive, when an integer")
    return int(bins)


def _checked_edges(bins: Any) -> Any:
    edges = as_vector(bins)
    if np.any(edges[:-1] > edges[1:]):
        raise ValueError("`bins` must increase monotonically, when an array")
    return edges


def _has_equal_bins(bins: Any) -> bool:
    return isinstance(bins, (str, int, float, np.generic))


def histogram_bin_edges(a: Any, bins: Any = 10, range: Any = None, weights: Any = None) -> Any:
    if not _has_equal_bins(bins):
        return _checked_edges(bins)
    data = _data(a)
    first, last = _outer_edges(data, range)
    if not isinstance(bins, str):
        count = _checked_count(bins)
    elif weights is None:
        count = _estimated_count(data, first, last, bins)
    else:
        wrong_type("Automated estimation of the number of bins is not supported for weighted data")
    edges = np.linspace(first, last, count + 1, dtype=(first + last + cast(0, data.dtype)).dtype)
    if np.any(edges[:-1] >= edges[1:]):
        raise ValueError(f"Too many bins for data range. Cannot create {count} finite-sized bins.")
    return edges


def _is_within(edges: Any, x: Any) -> Any:
    return edges.at((0,)) <= x <= edges.at((edges.size - 1,))


def _searched_bin(edges: Any, x: Any) -> int:
    """The last bin holds its upper edge too."""
    return min(insertion_point(edges, x, "right") - 1, edges.size - 2)


def _equal_bin(edges: Any, x: Any) -> int:
    count = edges.size - 1
    first, last = float(edges.at((0,))), float(edges.at((count,)))
    place = min(int((np.float64(x) - first) / (last - first) * count), count - 1)
    # Rounding may have put a value that is close to an edge on its wrong side.
    if x < edges.at((place,)):
        return place - 1
    return place + int(x >= edges.at((place + 1,)) and place < count - 1)


@routine
def _totals(data: Any, weights: Any, edges: Any, bin_of: Any) -> Any:
    dtype = np.dtype(np.int64) if weights is None else weights.dtype
    totals = new_array((max(edges.size - 1, 0),), accumulator_type(dtype))
    for i in range(data.size if totals.size > 0 else 0):
        x = cast(data.at((i,)), result_type(data.dtype, edges.dtype))
        if _is_within(edges, x):
            index = (bin_of(edges, x),)
            amount = 1 if weights is None else cast(weights.at((i,)), totals.dtype)
            with wrapping():
                totals.set_at(index, totals.at(index) + amount)
    return totals.astype(dtype)


def histogram(
    a: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, Any]:
    a = asarray(a)
    if weights is not None:
        weights = asarray(weights)
        if weights.shape != a.shape:
            raise ValueError("weights should have the same shape as a.")
        weights = np.ravel(weights)
    data = _data(a)
    edges = histogram_bin_edges(data, bins, range, weights)
    totals = _totals(data, weights, edges, _equal_bin if _has_equal_bins(bins) else _searched_bin)
    if density:
        return totals / np.diff(edges).astype(np.float64) / totals.sum(), edges
    return totals, edges


def _axis_edges(data: Any, bins: Any, limits: Any) -> Any:
    if not _has_equal_bins(bins):
        return _checked_edges(bins)
    if data.dtype == np.float32 and data.size == 0 and limits is None:
        raise ValueError("the result for this empty array has another type in NumPy; give the range")
    first, last = _outer_edges(data, limits)
    return np.linspace(first, last, _checked_count(bins) + 1)


def _bins_of_axes(bins: Any) -> tuple[Any, Any]:
    if _has_equal_bins(bins):
        return bins, bins
    if is_unrolled(bins) and len(bins) == 2:
        return bins[0], bins[1]
    edges = asarray(bins)
    if edges.ndim == 2 and len(edges) == 2:
        return edges[0], edges[1]
    if edges.ndim == 2 or len(edges) <= 2:
        raise ValueError("`bins` must be a count, more than two edges, or a tuple of two of those")
    return edges, edges


@routine
def _totals_2d(x: Any, y: Any, weights: Any, x_edges: Any, y_edges: Any) -> Any:
    totals = np.zeros((x_edges.size - 1, y_edges.size - 1))
    for i in range(x.size if totals.size > 0 else 0):
        if _is_within(x_edges, x[i]) and _is_within(y_edges, y[i]):
            index = _searched_bin(x_edges, x[i]), _searched_bin(y_edges, y[i])
            totals.set_at(index, totals.at(index) + (1 if weights is None else float(weights[i])))
    return totals


def histogram2d(
    x: Any, y: Any, bins: Any = 10, range: Any = None, density: Any = None, weights: Any = None
) -> tuple[Any, Any, Any]:
    x, y = _data(as_vector(x)), _data(as_vector(y))
    if x.size != y.size:
        raise ValueError("x and y must have the same length.")
    if weights is not None:
        weights = as_vector(weights)
        if weights.size != x.size:
            raise ValueError("The weights and list don't have the same length.")
    dtype = result_type(x.dtype, y.dtype)
    x, y = asarray(x, dtype), asarray(y, dtype)
    x_bins, y_bins = _bins_of_axes(bins)
    x_limits, y_limits = (None, None) if range is None else range
    x_edges, y_edges = _axis_edges(x, x_bins, x_limits), _axis_edges(y, y_bins, y_limits)
    totals = _totals_2d(x, y, weights, x_edges, y_edges)
    if density:
        totals = totals / np.diff(x_edges)[:, None] / np.diff(y_edges) / totals.sum()
    return totals, x_edges, y_edges
