"""Arrays as sets of elements."""

from typing import Any

import numpy as np
from xvmlib.numpy.arrays import new_array
from xvmlib.numpy.converting import asarray
from xvmlib.numpy.elementwise import elementwise
from xvmlib.numpy.shapes import size_of

from xvmlib.machine import is_constant, refuse, routine
from xvmlib.numpy.searching.locating import flatnonzero, insertion_point
from xvmlib.numpy.searching.sorting import argsort, lexsort, sort
from xvmlib.numpy.shaping.arguments import checked_axis

__all__ = ["intersect1d", "isin", "setdiff1d", "union1d", "unique"]


@routine
def _differs_from_previous(items: Any, equal_nan: bool) -> Any:
    result = new_array(items.shape, np.dtype(np.bool_))
    for i in range(items.size):
        item, previous = items[i], items[i - 1]
        is_new = item != previous
        if items.dtype.kind in "fc" and equal_nan and np.isnan(item) and np.isnan(previous):
            is_new = np.bool_(False)
        result[i] = i == 0 or bool(is_new)
    return result


def unique(
    ar: Any,
    return_index: bool = False,
    return_inverse: bool = False,
    return_counts: bool = False,
    axis: int | None = None,
    *,
    equal_nan: bool = True,
) -> Any:
    if not (
        is_constant(return_index) and is_constant(return_inverse) and is_constant(return_counts)
    ):
        refuse("what `unique` returns must be known when compiling", "pass True or False")
    a = asarray(ar)
    if axis is None or a.ndim == 1:
        if axis is not None:
            checked_axis(axis, 1)
        order: Any = argsort(a, None) if return_index or return_inverse else None
        items = sort(a, None) if order is None else np.ravel(a)[order]
        is_first = _differs_from_previous(items, equal_nan)
        values, inverse_shape = items[is_first], a.shape
    else:
        slabs = np.moveaxis(a, axis, 0)
        rows = slabs.reshape((len(slabs), size_of(slabs.shape[1:])))
        order = lexsort(rows.T[::-1]) if rows.shape[1] > 0 else np.arange(len(rows))
        rows = rows[order]
        is_first = np.ones(len(rows), np.bool_)
        is_first[1:] = np.any(rows[1:] != rows[:-1], axis=1)
        values, inverse_shape = np.moveaxis(slabs[order[is_first]], 0, axis), order.shape
    results: tuple[Any, ...] = (values,)
    if return_index:
        results += (order[is_first],)
    if return_inverse:
        inverse = np.empty_like(order)
        inverse[order] = np.cumsum(is_first) - 1
        results += (inverse.reshape(inverse_shape),)
    if return_counts:
        results += (np.diff(flatnonzero(is_first), append=is_first.size),)
    return values if len(results) == 1 else results


def isin(
    element: Any, test_elements: Any, assume_unique: bool = False, invert: bool = False
) -> Any:
    members = sort(np.ravel(test_elements))

    def test(x: Any) -> Any:
        place = insertion_point(members, x, "left")
        is_member = place < members.size and bool(members.at((place,)) == x)
        return np.bool_(is_member != bool(invert))

    return np.asarray(elementwise(test, asarray(element)), order="C")


def union1d(ar1: Any, ar2: Any) -> Any:
    return unique(np.concatenate((np.ravel(ar1), np.ravel(ar2))))


def intersect1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    first = np.ravel(ar1) if assume_unique else unique(ar1)
    second = np.ravel(ar2) if assume_unique else unique(ar2)
    both = sort(np.concatenate((first, second)))
    return both[:-1][both[1:] == both[:-1]]


def setdiff1d(ar1: Any, ar2: Any, assume_unique: bool = False) -> Any:
    items = np.ravel(ar1) if assume_unique else unique(ar1)
    return items[isin(items, ar2, invert=True)]
