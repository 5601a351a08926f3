"""Where elements are, where they would go, and how often they occur."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.dtypes import cast, result_type
from xvmlib.numpy.elementwise import elementwise
from xvmlib.numpy.shapes import indexes

from xvmlib.machine import force, routine, unrolled, wrong_type
from xvmlib.numpy.searching.sorting import precedes
from xvmlib.numpy.shaping.arguments import as_array

__all__ = ["argwhere", "bincount", "digitize", "flatnonzero", "nonzero", "searchsorted"]


def as_vector(a: Any) -> Any:
    vector = asarray(a)
    if vector.ndim > 1:
        wrong_type("object too deep for desired array", "give an array with one axis")
    if vector.ndim == 0:
        wrong_type("object of too small depth for desired array", "give an array with one axis")
    return vector


def insertion_point(a: Any, value: Any, side: str) -> int:
    """Where a NumPy scalar would go in a sorted vector."""
    dtype = result_type(a.dtype, value.dtype)
    key = cast(value, dtype)
    low, high = 0, a.size
    while low < high:
        middle = (low + high) >> 1
        item = cast(a.at((middle,)), dtype)
        if precedes(item, key) if side == "left" else not precedes(key, item):
            low = middle + 1
        else:
            high = middle
    return low


def searchsorted(a: Any, v: Any, side: str = "left", sorter: Any = None) -> Any:
    if side not in ("left", "right"):
        wrong_type("search side must be 'left' or 'right'")
    items = as_vector(a)
    if sorter is not None:
        if len(sorter) != items.size:
            raise ValueError("sorter.size must equal a.size")
        items = items[asarray(sorter)]
    return asarray(elementwise(lambda x: np.int64(insertion_point(items, x, side)), asarray(v)), order="C")


def digitize(x: Any, bins: Any, right: bool = False) -> Any:
    values, edges = asarray(x), as_vector(bins)
    if np.iscomplexobj(values):
        wrong_type("x may not be complex")
    rises = falls = False
    for i in range(1, edges.size):
        rises = rises or precedes(edges[i - 1], edges[i])
        falls = falls or precedes(edges[i], edges[i - 1])
    if rises and falls:
        raise ValueError("bins must be monotonically increasing or decreasing")
    rising = edges[::-1] if falls else edges
    places = searchsorted(rising, values) if right else searchsorted(rising, values, "right")
    return force(edges.size - places) if falls else places


@routine
def _positions(a: Any) -> Any:
    """A row for each element that is not zero, which holds its index."""
    result = new_array((int(np.count_nonzero(a)), a.ndim), np.dtype(np.int64), False)
    found = 0
    for index in indexes(a.shape):
        if a.at(index):
            for axis, i in enumerate(index):
                result.set_at((found, axis), np.int64(i))
            found += 1
    return result


def argwhere(a: Any) -> Any:
    return asarray(_positions(as_array(a)), order="F")


def nonzero(a: Any) -> tuple[Any, ...]:
    a = as_array(a)
    positions = _positions(a)
    return tuple(positions[:, axis] for axis in unrolled(a.ndim))


def flatnonzero(a: Any) -> Any:
    return nonzero(np.ravel(a))[0]


def bincount(x: Any, weights: Any = None, minlength: int = 0) -> Any:
    bins = as_vector(x)
    if bins.dtype.kind not in "biu":
        wrong_type("`bincount` cannot cast its data to int64 safely", "use `x.astype(int)`")
    amounts = None if weights is None else as_vector(weights)
    if amounts is not None and amounts.dtype.kind == "c":
        wrong_type("`bincount` cannot cast its weights to float64 safely", "count each part alone")
    return _bincount(bins, amounts, int(minlength))


@routine
def _bincount(bins: Any, weights: Any, minlength: int) -> Any:
    if minlength < 0:
        raise ValueError("'minlength' must not be negative")
    least, greatest = 0, minlength - 1
    for i in range(bins.size):
        place = int(bins.at((i,)))
        least, greatest = min(least, place), max(greatest, place)
    if least < 0:
        raise ValueError("'list' argument must have no negative elements")
    if weights is not None and weights.size != bins.size:
        raise ValueError("The weights and list don't have the same length.")
    if weights is not None and bins.size == 0:
        raise ValueError("the result for this empty array has another type in NumPy; leave out the weights")
    totals = new_array((greatest + 1,), np.dtype(np.int64 if weights is None else np.float64))
    for i in range(bins.size):
        index = (int(bins.at((i,))),)
        totals.set_at(index, totals.at(index) + (1 if weights is None else weights.at((i,))))
    return totals
